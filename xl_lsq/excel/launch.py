"""Names that the VBA and Python share, and the command that starts Python."""

TITLE = "Least Squares"
FILE_NAME = "xl_lsq.xlam"
IN_1904 = "xl_lsq.1904"
PACKED_RANGE = "xl_lsq.packed"

# Why Python failed to start is left where VBA's GetSetting can read it.
SETTINGS_APP, SETTINGS_SECTION, SETTINGS_FAILURE = "xl_lsq", "Server", "Failure"
SETTINGS_KEY = rf"Software\VB and VBA Program Settings\{SETTINGS_APP}"
SECTION_KEY = rf"{SETTINGS_KEY}\{SETTINGS_SECTION}"

# -E and -P keep PYTHONPATH and the current folder out of imports. The hook comes first, so that
# it reports even a missing xl_lsq. The DLL fills in $(CLSID).
SERVER_COMMAND = (
    r'.\python.exe -E -P -c "import sys, winreg; sys.excepthook = lambda kind, error, _: '
    f"winreg.SetValueEx(winreg.CreateKey(winreg.HKEY_CURRENT_USER, r'{SECTION_KEY}'), "
    f"'{SETTINGS_FAILURE}', 0, winreg.REG_SZ, (kind.__name__ + ': ' + str(error))[:600]); "
    "from xl_lsq.excel.server import serve; serve('$(CLSID)')\""
)
