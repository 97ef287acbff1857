"""Desktop programs, each test on a desktop of its own."""


def test_the_editor_saves_what_was_typed(operate):
    operate.launch("mousepad")
    operate.do("type hello world and save it as greeting.txt")
    assert (operate.home / "greeting.txt").read_text() == "hello world"


def test_the_editor_shows_a_file(operate):
    (operate.home / "list.txt").write_text("oranges and lemons")
    operate.launch("mousepad", operate.home / "list.txt")
    operate.check('"oranges and lemons" is visible')


def test_undo_brings_deleted_text_back(operate):
    (operate.home / "poem.txt").write_text("the owl and the pussycat")
    operate.launch("mousepad", operate.home / "poem.txt")
    operate.do("select all and press backspace")
    operate.check("pussycat is not visible")
    operate.do("undo")
    operate.check("pussycat is visible")


def test_the_search_menu_offers_replacing(operate):
    operate.launch("mousepad")
    operate.do("open the Search menu")
    operate.check('"Find and Replace" is visible')


def test_the_calculator_adds(operate):
    operate.launch("galculator")
    operate.do("type 123+456 and press enter")
    operate.check("579 is visible")


def test_the_calculator_multiplies_before_it_adds(operate):
    operate.launch("galculator")
    operate.do("type 100+20*30 and press enter")
    operate.check("700 is visible")
