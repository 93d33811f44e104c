"""`mdl_ls.check` and `mdl_ls.format_mdl`, warm and in this process."""

import mdl_ls
from tests.benchmarks.measure import SHAPES, megabytes, real_models, shape, side_by_side

CLASSES = {
    "1 MB and more": (1e6, float("inf"), "2x; aim 3x"),
    "100 KB to 1 MB": (1e5, 1e6, "1x; aim 2x"),
    "under 100 KB": (0, 1e5, "report"),
}


def real(task, work, name, target):
    ours, theirs = side_by_side(task, work, real_models(*CLASSES[name][:2]))
    if not ours:
        return
    yield (
        f"{task}, {len(ours)} real models of {name} ({megabytes(*ours)})",
        sum(ours.values()),
        sum(theirs.values()),
        target,
    )
    if name == "1 MB and more":
        ranked = sorted(ours, key=lambda path: theirs[path] / ours[path])
        for word, path in (("best", ranked[-1]), ("worst", ranked[0])):
            yield f"{task}, our {word} of those ({megabytes(path)})", ours[path], theirs[path], ""
    elif name == "under 100 KB":
        yield f"{task}, the slowest of those", max(ours.values()), None, "no slower than the next row"
        near = sorted(real_models(1e5), key=lambda path: path.stat().st_size)[:3]
        yield f"{task}, the slowest real model of 100 KB", max(side_by_side(task, work, near)[0].values()), None, ""


def run():
    for name, (_, _, target) in CLASSES.items():
        yield from real("check", mdl_ls.check, name, target)
    yield from real("format", mdl_ls.format_mdl, "1 MB and more", "4x")
    for task, work in (("check", mdl_ls.check), ("format", mdl_ls.format_mdl)):
        for name in SHAPES:
            path = shape(name)
            ours, theirs = side_by_side(task, work, [path], passes=1, rounds=2)
            yield f"{task}, {name} ({megabytes(path)})", ours[path], theirs[path], ""
