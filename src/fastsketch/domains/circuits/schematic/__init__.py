"""The stages that turn a drawn circuit into a schematic. All of them work in steps of its grid."""
