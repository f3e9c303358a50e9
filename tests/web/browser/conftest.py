import pytest

from support.browser import Person, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def person(browser, request):
    """Makes people. A console error, or a request to another site, fails the test."""
    people = []

    def make(server=None, **options):
        people.append(Person(browser, server or request.getfixturevalue("server"), **options))
        return people[-1]

    yield make
    for each in people:
        each.context.close()
    assert [problem for each in people for problem in each.problems] == []
