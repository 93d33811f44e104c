"""A model, and a texture for it."""

from tests.maps.models import model
from tests.textures.builder import gradient, jpeg_blp

WOOD = jpeg_blp(gradient(64, 32))
MODEL = model("Skins\\Wood.blp").decode()
