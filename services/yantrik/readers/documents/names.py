"""What a file's name says about its format."""

import re

from yantrik.language.words import word_set

# What to save each as.
UNSUPPORTED = {
    **dict.fromkeys(word_set("doc docm odt rtf pages wpd epub mobi azw3 djvu one"), "PDF or docx"),
    **dict.fromkeys(word_set("ppt pptx odp msg xps"), "PDF or docx"),
    **dict.fromkeys(word_set("xls xlsx xlsm ods numbers"), "CSV, PDF or docx"),
}
_NO_TEXT = word_set("""
    png jpg jpeg gif webp avif heic heif bmp tif tiff ico icns svg svgz eps ps psd ai xcf raw cr2
    cr3 nef arw dng ppm pgm pbm xpm xbm excalidraw drawio stl obj blend glb gltf fbx
    mp3 m4a m4b aac wav flac ogg oga opus wma aiff mid mp4 m4v mov avi mkv webm wmv mpg mpeg 3gp
    zip tar gz tgz bz2 xz zst lz4 lzma 7z rar cab iso img dmg qcow2 vmdk deb rpm apk msi whl egg
    jar war gem crate nupkg appimage ttf otf ttc woff woff2 eot
    exe dll so dylib o a ko lib rlib rmeta class pyc pyo pyd wasm beam elc mo bin pdb dex
    db db-wal db-shm sqlite sqlite3 duckdb parquet arrow npy npz pkl pickle h5 pt pth ckpt onnx
    gguf safetensors lock lockb lockfile map tsbuildinfo aux crt cer der sig
""")
_GENERATED = re.compile(
    r"[.-](?:min|bundle|chunk)\.(?:[cm]?js|css)$|[.-](?=[a-f]*\d)[0-9a-f]{8,32}\.(?:js|css)$"
    r"|[.-]lock\.(?:json|ya?ml|hcl)$|\.so(?:\.\d+)+$|\.excalidraw\.md$"
    r"|(?:^|/)(?:go(?:\.work)?\.sum|npm-shrinkwrap\.json|package\.resolved)$"
)
_CODE = """
    py pyi pyx js mjs cjs jsx ts mts tsx vue svelte astro c h cc cpp cxx hh hpp cu m mm cs fs vb
    java kt kts scala groovy gradle clj cljs go rs zig nim swift dart rb php pl pm lua r jl ex exs
    erl hs ml mli elm lisp el scm rkt tcl f90 pas s asm v sv vhd sol sh bash zsh fish ps1 bat cmd
    awk vim sql graphql proto css scss sass less json jsonc json5 jsonl yaml yml toml ini cfg conf
    properties xml xsd xsl plist tf hcl nix cmake mk bzl service diff patch
    makefile dockerfile containerfile justfile rakefile gemfile jenkinsfile vagrantfile
"""
_SUFFIXES = {
    "markdown": "md markdown mdown mkd mdx mdc qmd rmd",
    "webpage": "html htm xhtml",
    "spreadsheet": "csv tsv",
    "mail": "eml mbox",
    "notebook": "ipynb",
    "pdf": "pdf",
    "word": "docx",
    "code": _CODE,
}
_READERS = {suffix: reader for reader, listed in _SUFFIXES.items() for suffix in listed.split()}


def suffix_of(name: str) -> str:
    _, dot, suffix = name.rpartition("/")[2].rpartition(".")
    return suffix.lower() if dot else ""


def is_document(name: str) -> bool:
    """Return whether a file of this name may hold text that someone wrote."""
    return suffix_of(name) not in _NO_TEXT and not _GENERATED.search(name.lower())


def is_code(name: str) -> bool:
    return _READERS.get(suffix_of(name)) == "code"


def reader_of(name: str, data: bytes) -> str:
    """Return the name of the module that reads the file."""
    if data.startswith(b"%PDF-"):
        return "pdf"
    usual = "code" if data.startswith(b"#!") else "plain"
    return _READERS.get(suffix_of(name) or name.rpartition("/")[2].lower(), usual)
