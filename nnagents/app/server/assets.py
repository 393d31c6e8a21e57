"""The page's scripts, styles and fonts. The package solara-assets has them, or else they are fetched once."""

import sys

_APP = "@widgetti/solara-vuetify-app@10.1.1/dist"
NEEDED = (
    *(f"{_APP}/{name}" for name in ("solara-vuetify-app8.min.js", "main8.css", "fonts.css")),
    *(f"{_APP}/{name}.woff2" for name in ("1ab7bbddcdbde1b6f274", "cb41c1e71debe927815c")),
    "echarts@5.4.0/dist/echarts.min.js",
    "font-awesome@4.5.0/css/font-awesome.min.css",
    "requirejs@2.3.6/require.js",
)


def fetch_missing() -> None:
    """Before the server starts, so that a lack of network is a message and not a blank page."""
    import solara.settings
    from solara.server import cdn_helper, settings

    folder, source = settings.assets.proxy_cache_dir, solara.settings.assets.cdn
    missing = [path for path in NEEDED if not (folder / path).is_file()]
    if missing:
        print(f"The page needs {len(missing)} files from {source}. They are kept in {folder}.", file=sys.stderr)
    for path in missing:
        try:
            cdn_helper.get_path(folder, path)
        except Exception as error:  # Solara raises plain ones
            raise ValueError(
                f"The page's files could not be fetched and kept ({type(error).__name__}). Start the dashboard once "
                "with a network, or install nnagents with the extra [offline], which has them."
            ) from error
