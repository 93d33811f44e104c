"""Which nodes the vertices of each geoset are bound to."""

from typing import NamedTuple

from mdl_ls.model.counts import matrix_lines
from mdl_ls.model.entities import Entity
from mdl_ls.model.queries import fact
from mdl_ls.model.tables import integers
from mdl_ls.schema.geometry import GEOSET

Groups = tuple[tuple[int, ...], ...]


class Binding(NamedTuple):
    used: frozenset[int]
    """The ids that move some vertex."""
    listed: frozenset[int]
    """Those, and the ids in matrix groups that no vertex is in. Beside a skin, groups do not count."""
    skinned: bool = False
    ambiguous: bool = False
    """The skin's numbers mean other bones if they are read as matrix groups, as some tools may."""


def skin_table(geoset: Entity) -> Entity | None:
    """`SkinWeights`, unless it is empty."""
    skin = geoset.child("SkinWeights")
    return skin if skin and (skin.rows or skin.damaged) else None


def matrix_groups(geoset: Entity) -> Groups | None:
    """The ids in each group, or None where they cannot be read."""
    groups = geoset.child("Groups")
    if groups is None:
        return None if geoset.damaged else ()
    if "groups" not in groups.memo:
        is_damaged = groups.damaged or any(child.damaged for child in groups.children)
        lines = matrix_lines(groups)
        groups.memo["groups"] = None if is_damaged else tuple([tuple(map(int, line.args)) for line in lines])
    found: Groups | None = groups.memo["groups"]
    return found


@fact(GEOSET)
def bindings(geoset: Entity) -> Binding | None:
    """None where a fault in the text makes it uncertain."""
    groups = None if geoset.broken or geoset.damaged else matrix_groups(geoset)
    if groups is None:
        return None
    if table := skin_table(geoset):
        if (skin := integers.skin_of(table)) is None:
            return None
        can_be_groups = all(0 <= bone < len(groups) for bone in skin.bones)
        ambiguous = can_be_groups and any(groups[bone] != (bone,) for bone in skin.bones)
        return Binding(skin.bones, skin.bones, True, ambiguous)
    vertex_groups = geoset.child("VertexGroup")
    if vertex_groups and not integers.is_whole(vertex_groups):
        return None
    filled = integers.distinct(vertex_groups) if vertex_groups else ()
    used = frozenset([id_ for index in filled if 0 <= index < len(groups) for id_ in groups[index]])
    return Binding(used, frozenset([id_ for group in groups for id_ in group]))
