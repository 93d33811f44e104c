"""A `Table` gives the same answers however its text is cut into chunks."""

import numpy as np
import pytest

from mdl_ls.edits import rows, splice
from mdl_ls.model import Model
from mdl_ls.model.tables import Table
from mdl_ls.schema import TRACK, Form
from mdl_ls.schema.geometry import PIVOT_POINTS
from mdl_ls.syntax import to_float, tokenize
from mdl_ls.syntax.tokens import NUMBERS
from tests.edits.tangled import tangled
from tests.markup import edited


def tables_in(model):
    found = [entity for root in model.roots for entity in root.walk()]
    return [Table(entity) for entity in found if entity.kind is TRACK or entity.field.form is Form.TABLE]


def numbers_in(span):
    return [to_float(token.text) for token in tokenize(splice.text_of(span)) if token.kind in NUMBERS]


@pytest.mark.parametrize("seed", range(4))
def test_every_number_and_row_is_found_where_it_is_written(seed, small_chunks):
    model = Model.of(tangled(seed))
    for table in tables_in(model):
        flat, firsts = table.flat.tolist(), [*table.first_indices().tolist(), table.number_count]
        for row in range(table.length):
            first, end = firsts[row : row + 2]
            assert numbers_in(table.row_span(row)) == flat[first:end] == table.take(np.arange(first, end)).tolist()
            assert numbers_in(table.value_span(row)) == list(table.value(row))
            assert table.cell(end - 1) == (row, end - 1 - first)
            assert table.index_at(table.number_span(end - 1).start) == end - 1


@pytest.mark.parametrize("seed", range(4))
def test_written_numbers_read_back_as_the_same_floats_and_comments_stay(seed, small_chunks):
    data, random = tangled(seed), np.random.default_rng(seed)
    model = Model.of(data)

    def floats(model):
        return [table for table in tables_in(model) if not table.entity.field.type.integer]

    shapes = [(table.length, table.width) for table in floats(model)]
    wanted = [random.normal(size=shape) * 10.0 ** random.integers(-9, 9, shape) for shape in shapes]
    changes = [edit for table, new in zip(floats(model), wanted, strict=True) for edit in rows.write(table, new)]
    after = edited(data, lambda _: changes, model).encode()
    assert after.count(b"//") == data.count(b"//")
    for table, new in zip(floats(after_model := Model.of(after)), wanted, strict=True):
        found = table.keys.values if table.entity.kind is TRACK else table.values
        np.testing.assert_array_equal(found.astype(np.float32), new.astype(np.float32))
    assert after_model.tree.refusal is None


def test_only_the_numbers_that_change_are_spelled_anew():
    def moved(model):
        table = Table(model.first(PIVOT_POINTS))
        return rows.write(table, table.values + np.array([1233.5678, 0, 0]))

    assert edited("PivotPoints { { 1, 2.50, 1e0 }, }", moved) == "PivotPoints { { 1234.5677, 2.50, 1e0 }, }"


@pytest.mark.parametrize(
    "odd", ["7", "0", "99999999", "123456789", "4294967296", "-1", "2.5", "1e3", "1E3", "007", "+3"]
)
@pytest.mark.parametrize("place", [0, 1000, 1999])
def test_a_long_list_of_indices_reads_as_it_is_spelled(odd, place):
    random = np.random.default_rng(place)
    texts = [str(number) for number in random.integers(10 ** random.integers(1, 7, 2000))]
    texts[place] = odd
    model = Model.of(f"Geoset {{ VertexGroup {{{','.join(texts)},}} }}".encode())
    (table,) = tables_in(model)
    assert table.flat.tolist() == list(map(float, texts))


def test_the_first_numbers_of_rows_with_comments_are_not_taken_from_the_comments():
    lines = "".join(f"\t{{ {row}, 0.5, -1 }}, // 7, 8, {{ 9 }},\n" for row in range(20))
    (table,) = tables_in(Model.of(f"PivotPoints 20 {{\n{lines}}}\n".encode()))
    assert table.peek(2, 5) == [-1, 1, 0.5, -1, 2]
    assert table.values.tolist() == [[row, 0.5, -1] for row in range(20)]
