import pytest

from plyhall._decoding import decode
from plyhall._errors import PlyhallError
from plyhall._hall.class_list import read_class_list
from support.command import plyhall


@pytest.mark.parametrize(
    "text",
    [
        "Anna Żuk\nИван Петров\n",
        "\r\n Anna\xa0Żuk \r\n\r\nИван  Петров",
        "Anna Z\u0307uk\rИван Петров\r",
        "1. Anna Żuk\n2) Иван Петров\n",
        "1\tAnna Żuk\n2\tИван Петров\n",
        "Anna Żuk;;\n;;\nИван Петров;;\n",
        'Name\n"Anna, Żuk"\nИван Петров\n',
        "Klasa 5b, 2026;;\n\nLp.;Nazwisko;Imię\n1;Żuk;Anna\n2;Петров;Иван\n",
        "sep=,\nFirst Name, Last Name, E-mail\nAnna, Żuk, a@example.org\nИван, Петров\n",
        "№\tФИО\tЛогин\n1\tA Z\tAnna.Żuk\n2\tИ П\tИван.Петров\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_one_class_however_it_is_saved(text, encoding):
    assert read_class_list(decode(text.encode(encoding))) == [("Anna.Żuk", None), ("Иван.Петров", None)]


def test_passwords_are_kept_as_written():
    assert read_class_list('login;hasło\n007;0123\nola;"a;b"\nela;\n') == [
        ("007", "0123"),
        ("ola", "a;b"),
        ("ela", None),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"anna,secret\njan,other\n", "line 1 has several columns"),
        (b"anna,1234\njan,5678\n", "line 1 has several columns"),
        (b"Anna\nJan\nanna\n", "line 3: 'anna' is on line 1 too"),
        (b"login,password\nanna,a,b\n", "line 2 has more columns"),
        (b"login,password\n,secret\n", "line 2"),
        (b"login\n", "has 0"),
    ],
)
def test_what_is_unclear_is_refused(data, cause):
    with pytest.raises(PlyhallError, match=cause):
        read_class_list(decode(data))


def test_a_polish_excels_list():
    names = [each.name for each in read_class_list(decode("Łukasz\nMałgorzata\n".encode("cp1250")))]
    assert names == ["Łukasz", "Małgorzata"]


def test_a_player_called_nick_is_no_heading():
    assert [each.name for each in read_class_list("Anna\nNick\nJan\n")] == ["Anna", "Nick", "Jan"]


def test_an_encoding_can_be_named():
    done = plyhall("admin", "class", "-", "--dry-run", "--encoding", "cp1250", input="Łukasz\n".encode("cp1250"))
    assert done.stdout == "Łukasz\n"


@pytest.mark.parametrize(
    "text",
    [
        "Name:,Mrs Example\nClass:,5b\n\nName,Born\nAnna Żuk,2015\nJan Bąk,2015\n",
        "Name,Mrs Example\nFirst name:,Surname:\nAnna,Żuk\nJan,Bąk\n",
        "#,Student first name,Student last name\n#1,Anna,Żuk\n# absent\n#REF!,Jan,Bąk\n",
        "Nr albumu;Nazwisko;Imiona\n01;Żuk;Anna\n02;Bąk;Jan\n",
        "Nazwisko ucznia;Imię ucznia;Imię ojca\nŻuk;Anna;Piotr\nBąk;Jan;Adam\n",
        "Фамилия Имя Отчество\nAnna Żuk\nJan Bąk\n",
        "Ф.И.О. учащегося\nAnna Żuk\nJan Bąk\n",
    ],
)
def test_schools_headings(text):
    assert [each.name for each in read_class_list(text)] == ["Anna.Żuk", "Jan.Bąk"]


def test_long_names_are_shortened_and_stay_distinct():
    names = ["Константинова Анна Сергеевна", "Константинова Анна Павловна", "Anna Maria Zofia Przykładowska"]
    assert [each.name for each in read_class_list("\n".join([*names, "Aleksandra Przykładowska-Nowak"]))] == [
        "Константинова.Анна",
        "Константинова.Анна.П",
        "Anna.Przykładowska",
        "A.Przykładowska-Nowak",
    ]
    with pytest.raises(PlyhallError, match="up to 24"):
        read_class_list(f"login\n{names[0]}")


def test_given_names_are_not_dropped():
    with pytest.raises(PlyhallError, match="'Christian name'"):
        read_class_list("Surname,Christian name\nŻuk,Anna\n")
