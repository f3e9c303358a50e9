#!/bin/sh
while read -r verb board ply move rest; do
  case $verb in
    legal) choice=$move ;;
    turn) echo "move $board $ply $choice" ;;
    quit) exit ;;
  esac
done
