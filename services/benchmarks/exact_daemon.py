"""The memory daemon with both shortcuts for large stores turned off: the reference for them."""

import sys

from yantrik.memory.daemon import main
from yantrik.memory.storage.index import vectors, words

vectors.EXACT_UP_TO = words.SEARCH_POSTINGS = sys.maxsize
raise SystemExit(main())
