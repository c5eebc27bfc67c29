"""The reports, in a real browser."""

import shutil

import pytest

import torchcog

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or pytest.skip("needs chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def report(browser, tmp_path):
    """Opens the report on a result. It may raise no error and load no other file."""
    page, events = browser.new_page(), []
    for event in ("pageerror", "console", "dialog"):
        page.on(event, lambda happened: events.append(happened))
    page.on("request", lambda request: request.url.endswith("report.html") or events.append(request))

    def report(result, **options):
        torchcog.export(result, tmp_path / "report.html", **options)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield report
    page.close()
    assert not events


def view(page, name):
    page.locator("nav").get_by_text(name).click()


def cells(page, rows="tbody tr"):
    return page.locator(rows).evaluate_all("rows => rows.map(row => [...row.cells].map(x => x.textContent))")


@pytest.fixture
def sets(table):
    rows = [
        "Aka|two|pua|1",
        "Beo|two|fua|1",
        "Aka|eye|piŋa|1",
        "Beo|eye|fiŋ|2",
        "Cia|eye|piŋa|1",
        "Cia|two|?|",
    ]
    return torchcog.cluster(table("DOCULECT|CONCEPT|IPA|COGID", *rows), "ldn")


def test_the_doubtful_concept_comes_first_with_coloured_alignments(report, sets):
    page = report(sets)
    assert page.locator("h2").all_text_contents() == ["eye 3 words in 1 set", "two 2 words in 1 set"]
    assert cells(page)[:2] == [
        ["2", "Aka", "piŋa", "piŋa", "0.91", "1"],
        ["", "Beo", "fiŋ", "fiŋ-", "0.80", "2"],
    ]
    colours = (
        page.locator(".word")
        .first.locator(".sound")
        .evaluate_all("all => all.map(x => getComputedStyle(x).backgroundColor)")
    )
    assert len(set(colours)) == 4


def test_search_ignores_case_and_accents(report, sets):
    page = report(sets)
    page.get_by_role("searchbox").fill("beo FÚA")
    assert [row[1:3] for row in cells(page, ".hit")] == [["Beo", "fua"]]
    assert page.locator("h2").count() == 1


def test_the_other_views(report, sets):
    page = report(sets)
    view(page, "Correspondences")
    assert cells(page)[0][:3] == ["p", "f", "2"]
    page.get_by_label("Which sounds").select_option(label="Only different sounds")
    assert [row[:3] for row in cells(page)] == [["p", "f", "2"], ["a", "-", "1"]]
    view(page, "Tree")
    assert sorted(page.locator(".leaf").all_text_contents()) == ["Aka", "Beo", "Cia"]
    view(page, "Disagreements")
    assert [row[1:3] for row in cells(page, ".hit")] == [["Beo", "fiŋ"]]
    view(page, "Not coded")
    assert cells(page) == [["row 7", "Cia", "two", "?", "no form that can be read"]]


def test_a_doubtful_word_leads_to_its_concept(report):
    sets = torchcog.cluster("sample")
    page, least = report(sets), sets.confidences.argmin()
    view(page, "Doubtful words")
    assert cells(page)[0][1:4] == [
        x[least] for x in (sets.wordlist.concepts, sets.wordlist.doculects, sets.wordlist.spellings)
    ]
    page.locator(".link").first.click()
    assert page.locator("h2").text_content().startswith(sets.wordlist.concepts[least])


def test_users_text_stays_text(report, table):
    rows = f"{MARKUP}|{MARKUP}|ŋa <b> a|{MARKUP}", f"<!--|{MARKUP}|ŋa __proto__|constructor"
    page = report(torchcog.read_cognates(table("DOCULECT|CONCEPT|TOKENS|COGID", *rows)))
    assert cells(page)[0][:3] == [MARKUP, MARKUP, "ŋa <b> a"]
    for tab in page.locator("nav button").all():
        tab.click()
        assert page.locator("img, b").count() == 0


def test_a_large_list_is_drawn_a_piece_at_a_time(report, table):
    rows = (
        f"L{language}|c{concept}|ŋa{'ptk'[language % 3]}u" for language in range(75) for concept in range(200)
    )
    page = report(torchcog.cluster(table("DOCULECT|CONCEPT|IPA", *rows)))
    n_drawn = page.locator(".word").count()
    assert n_drawn < 1000
    page.keyboard.press("End")
    page.locator(".word").nth(n_drawn).wait_for()
    page.get_by_role("searchbox").fill("c199")
    assert page.locator(".word").count() == 75


def test_tagged_text(report, write):
    text = write(f"the DET\ndog NOUN\n\nthe DET\n{MARKUP.replace(' ', '/')} NOUN\ndog NOUN\n", "text.txt")
    page = report(torchcog.read_corpus(text, "columns"))
    assert page.locator("h2").all_text_contents() == [
        "NOUN 60.0% of the text: 3 tokens of 2 words",
        "DET 40.0% of the text: 2 tokens of 1 word",
    ]
    assert page.locator(".words > span").first.text_content() == "dog 2"
    view(page, "Sample")
    assert page.locator(".sentence").first.locator(".tag").all_text_contents() == ["theDET", "dogNOUN"]
    assert page.locator("img").count() == 0
