"""The tables, a module for each subject. Every change needs a migration. Times are Unix seconds."""

from sqlalchemy import MetaData

metadata = MetaData()
