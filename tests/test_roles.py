from mdl_ls.schema import FIELDS
from mdl_ls.schema.types import COLOR, NOTHING, STRING, WORD, WORDS


def test_every_field_of_floats_says_what_a_transform_does_to_it():
    floats = [field for field in FIELDS if not field.type.integer and field.type not in (NOTHING, STRING, WORD, WORDS)]
    assert [field for field in floats if field.role is None and field.type is not COLOR] == []
