from types import EllipsisType
from typing import SupportsIndex, TypeAlias

KeyItem: TypeAlias = SupportsIndex | slice | EllipsisType | None
Key: TypeAlias = KeyItem | tuple[KeyItem, ...]
