"""A geoset's vertices, faces and material."""

import numpy as np
from msgspec import Struct

from mdl_ls.model import implied
from mdl_ls.model.entities import Entity
from mdl_ls.model.tables import Floats, Table
from mdl_ls.schema import Form


class Mesh(Struct, eq=False, gc=False):
    """For what moves it, see `Skin`."""

    geoset: Entity

    @property
    def material(self) -> int:
        return implied.index(self.geoset, "MaterialID")

    @property
    def vertex_count(self) -> int | None:
        """None where a fault in the text makes it uncertain."""
        geoset, vertices = self.geoset, self.geoset.child("Vertices")
        if vertices is None or geoset.broken:
            return None if geoset.damaged or geoset.broken else 0
        return None if vertices.damaged else vertices.row_count

    @property
    def vertices(self) -> Floats:
        """At rest."""
        table = self.geoset.child("Vertices")
        return Table(table).values if table else np.empty((0, 3))

    @property
    def per_vertex(self) -> list[Table]:
        """The tables that have a row for each vertex, `Vertices` among them."""
        return [Table(child) for child in self.geoset.children if child.field.form is Form.TABLE]

    @property
    def filled_per_vertex(self) -> list[Table]:
        """Those that hold any numbers."""
        return [table for table in self.per_vertex if table.number_count]

    @property
    def uv_sets(self) -> list[Entity]:
        return [item for item in self.geoset.all("TVertices") if isinstance(item, Entity)]

    @property
    def faces(self) -> list[Table]:
        """The tables in `Faces`. Real models have one, of triangles."""
        block = self.geoset.child("Faces")
        return [Table(child) for child in block.children] if block else []

    @property
    def index_count(self) -> int:
        return sum([table.entity.number_count for table in self.faces])

    @property
    def sequence_extents(self) -> list[Entity]:
        """The `Anim` blocks, which go with the sequences by position."""
        return [item for item in self.geoset.all("Anim") if isinstance(item, Entity)]
