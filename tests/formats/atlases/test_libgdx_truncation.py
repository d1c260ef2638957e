"""A libGDX atlas that is cut off gives the right frames or a message, and a complete one gives no message."""

import pytest

from tests.images import blocks, codes, measure, png

IMAGE = png(blocks((64, 32), (0, 0, 64, 32)))
OLD_HEADER = "\na.png\nsize: 64, 32\nformat: RGBA8888\nfilter: Nearest, Nearest\nrepeat: none\n"
NEW_HEADER = "a.png\nsize:64,32\nfilter:Linear,Linear\n"


def old_region(name, x, rotate="false", size="10, 12", orig="24, 32", offset="3, 14", index=-1):
    return (
        f"{name}\n  rotate: {rotate}\n  xy: {x}, 10\n  size: {size}\n"
        f"  orig: {orig}\n  offset: {offset}\n  index: {index}\n"
    )


OLD = (
    OLD_HEADER + old_region("héros", 0) + old_region("run", 20, "true", index=12) + old_region("gem", 40, orig="20, 40")
)
NEW = NEW_HEADER + (
    "héros\nbounds:0,0,10,12\noffsets:3,14,24,32\nrotate:90\n"
    "run\nindex:12\nbounds:20,0,10,21\noffsets:1,0,16,210\nrotate:true\n"
    "gem\nbounds:44,10,11,13\noffsets:2,10,20,40\nrotate:270\n"
)


def build(folder, text):
    (folder / "a.atlas").write_bytes(text.encode() if isinstance(text, str) else text)
    return measure(folder, IMAGE, atlases=("a.atlas",))


@pytest.mark.parametrize(
    ("text", "undetectable"),
    [
        (OLD, []),
        (OLD.replace("\n", "\r\n"), []),
        # These two are exactly what a packer writes for one region that it did not trim, or did not rotate.
        (NEW, [b"bounds:0,0,10,12\n", b"offsets:3,14,24,32\n"]),
    ],
    ids=["old", "old with crlf", "new"],
)
def test_a_cut_at_any_byte_gives_the_right_frames_or_a_message(tmp_path, text, undetectable):
    data = text.encode()
    whole = build(tmp_path, data)
    assert (len(whole.record.frames), whole.diagnostics) == (3, [])
    silently_wrong = []
    for length in range(data.index(b",") + 1, len(data)):  # A shorter file is not recognised as an atlas.
        result = build(tmp_path, data[:length])
        assert set(codes(result)) <= {"warning bad-atlas", "error bad-atlas"}
        if not result.diagnostics and result.record.frames != whole.record.frames[: len(result.record.frames)]:
            silently_wrong.append(data[:length].splitlines(keepends=True)[-1])
    assert silently_wrong == undetectable


@pytest.mark.parametrize(
    "tail", ["ke", "key\n", "key\nindex:1\n", "key\nbounds:0,20,5", "key\nbounds:0,20,5,5\nrotate:tr", "key\nxy:0,20\n"]
)
def test_a_certain_cut_is_an_error_that_names_the_line(tmp_path, tail):
    result = build(tmp_path, NEW + tail)
    assert codes(result) == ["error bad-atlas"]
    assert f"cut off at line {len((NEW + tail).splitlines())}" in result.diagnostics[0].message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (NEW_HEADER + "a\nbounds:0,0,8,8\nb\nbounds:10,0,16,1", "'bounds:10,0,16,1', has no newline"),
        (NEW_HEADER + "a\nbounds:0,0,8,8\noffsets:0,0,9,9\nb\nbounds:10,0,8,8\n", "'b', has no offsets"),
        (OLD_HEADER + "a\n  xy: 0, 0\n  size: 8, 8\n", "'a', has no orig"),
        (OLD_HEADER + old_region("run", 0, index=1) + old_region("run", 20, index=1).rstrip(), "lost digits"),
        (NEW + "\nb.p", "its last page, 'b.p', has no regions"),
    ],
)
def test_a_possible_cut_is_a_warning_that_a_final_blank_line_settles(tmp_path, text, words):
    result, settled = build(tmp_path, text), build(tmp_path, text.rstrip() + "\n\n")
    assert (codes(result), settled.diagnostics) == (["warning bad-atlas"], [])
    assert words in result.diagnostics[0].message
    assert result.record == settled.record


@pytest.mark.parametrize(
    "text",
    [
        OLD,
        NEW,
        OLD_HEADER + old_region("run", 0, index=0),
        OLD_HEADER + old_region("run", 0, index=2) + old_region("run", 20, index=3),
        NEW_HEADER + "a\nbounds:0,0,8,8\ntoo high for another digit\nbounds:10,0,16,12\n",
        NEW_HEADER + "a\nbounds:0,0,2,2\nsame size\nbounds:10,0,2,2\n",
        NEW_HEADER + "a\nbounds:0,0,8,8\noffsets:0,0,9,9\nsame frame\nbounds:10,0,4,4\noffsets:1,1,9,9\n",
        NEW_HEADER + "a\nindex:1\nbounds:0,0,8,8\nno index\nbounds:10,0,8,8\n",
        NEW_HEADER + "a\nbounds:0,0,8,8\nnine patch\nbounds:10,0,8,8\nsplit:1,1,1,1\n",
        "a.png\ntyped by hand\nbounds:0,0,1,1\n",
    ],
)
def test_a_complete_file_needs_no_final_newline(tmp_path, text):
    whole, trimmed = build(tmp_path, text), build(tmp_path, text.rstrip())
    assert (whole.diagnostics, trimmed.diagnostics) == ([], [])
    assert trimmed.record == whole.record


def test_the_last_region_may_lack_a_field_that_only_some_others_have(tmp_path):
    assert build(tmp_path, NEW + "plain\nbounds:0,20,5,5\nplain too\nbounds:6,20,5,5\n").diagnostics == []
