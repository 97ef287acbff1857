"""The pictures that the model is sent: their size, their smallest text, and how much of it OCR still reads."""

from collections import Counter

from assistant.planner.view import view_of
from scripts.benchmarks.planner.windows import look, screens
from tests.support.desktops import Stage

SMALLEST_FONT = 13  # pixels: the page's buttons, and GTK's menus


def main(options):
    with Stage() as stage:
        seen = screens(stage)
        stage.reset()
        stage.start("mousepad", __file__)
        seen["text editor"] = look(stage)
    for name, screen in seen.items():
        view = view_of(screen)
        before, after = words_in(screen.pixels[view.region.slices]), words_in(view.pixels)
        print(
            f"  {name}: {view.region.width}x{view.region.height} "
            f"sent as {view.pixels.shape[1]}x{view.pixels.shape[0]}, "
            f"capitals (lower quartile) of {view.text_height:.0f} px as {view.text_height * view.scale:.1f} px; "
            f"a font of {SMALLEST_FONT} px as {SMALLEST_FONT * view.scale:.1f} px; "
            f"OCR still reads {(before & after).total()} of {before.total()} words"
        )


def words_in(pixels):
    from rapidocr import RapidOCR

    result = RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})(pixels[..., :3].copy())
    return Counter(word for line in result.txts for word in line.split())
