; Installs for one user, without an administrator. package.py gives the defines.

Unicode true
ManifestDPIAware true
ManifestSupportedOS all
RequestExecutionLevel user
SetCompressor lzma
SetCompressorDictSize 32

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh
!include path.nsh

!define CLASSES "Software\Classes"
!define DOCUMENT "Citelight.Document"
!define PROGRAM "${CLASSES}\Applications\citelight.exe"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Citelight"
!define DATA "$LOCALAPPDATA\Citelight"
!define OPEN '"$INSTDIR\citelight.exe" "%1"'

Name Citelight
BrandingText "Citelight ${VERSION}"
OutFile "${TARGET}"
InstallDir "$LOCALAPPDATA\Programs\Citelight"
InstallDirRegKey HKCU "${UNINSTALL}" InstallLocation
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName Citelight
VIAddVersionKey FileDescription "Citelight Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The Citelight project"

!ifdef SIGN
  !finalize '${SIGN} "%1"' = 0
  !uninstfinalize '${SIGN} "%1"' = 0
!endif

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PANEL}"
!define MUI_WELCOMEPAGE_TITLE "Install Citelight"
!define MUI_WELCOMEPAGE_TEXT "Ask questions about your own documents, privately and offline.$\r$\n$\r$\n\
  It is installed for you alone, and needs no administrator. If you already have Citelight, your documents and \
  chats are kept."
!define MUI_FINISHPAGE_TITLE "Citelight is ready"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu."
!define MUI_FINISHPAGE_RUN "$INSTDIR\citelight.exe"
!define MUI_FINISHPAGE_RUN_TEXT "Open Citelight"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse MESSAGE
  MessageBox MB_OK|MB_ICONSTOP "${MESSAGE}" /SD IDOK
  SetErrorLevel 2
  Quit
!macroend

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "$INSTDIR\${FILE}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "Citelight is open. Close it, then click Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; By name, since the folder may be one that the user chose, with other things in it.
!macro RemoveProgram
  !insertmacro WaitUntilClosed citelight.exe
  !insertmacro WaitUntilClosed citelight.com
  ${If} ${FileExists} "$INSTDIR\_internal\citelight\*.*"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\citelight.exe"
  Delete "$INSTDIR\citelight.com"
!macroend

!macro Offer SUFFIX
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${DOCUMENT}" ""
  WriteRegStr HKCU "${PROGRAM}\SupportedTypes" "${SUFFIX}" ""
!macroend

!macro Withdraw SUFFIX
  DeleteRegValue HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${DOCUMENT}"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${SUFFIX}"
!macroend

!macro TellTheShell
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 STR:Environment /TIMEOUT=1000
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
    !insertmacro Refuse "Citelight needs the 64-bit edition of Windows 10 or 11."
  ${EndIf}
  !ifdef MODEL
    ${IfNot} ${FileExists} "$EXEDIR\${MODEL}.gguf"
      !insertmacro Refuse "The file ${MODEL}.gguf must be beside this installer. Copy the whole folder, and try again."
    ${EndIf}
  !endif
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  AllowSkipFiles off
  File /r "${APP}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Citelight.lnk" "$INSTDIR\citelight.exe"

  WriteRegStr HKCU "${CLASSES}\${DOCUMENT}" AllowSilentDefaultTakeOver "" ; despite its name: never the default
  WriteRegStr HKCU "${CLASSES}\${DOCUMENT}\shell\open\command" "" '${OPEN}'
  WriteRegStr HKCU "${PROGRAM}" FriendlyAppName Citelight
  WriteRegStr HKCU "${PROGRAM}\shell\open\command" "" '${OPEN}'
  !define EACH Offer
  !include "${KINDS}"
  !insertmacro SetOnPath 1

  WriteRegStr HKCU "${UNINSTALL}" DisplayName Citelight
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "$INSTDIR\citelight.exe"
  WriteRegStr HKCU "${UNINSTALL}" Publisher "The Citelight project"
  WriteRegStr HKCU "${UNINSTALL}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL}" EstimatedSize $0
  !insertmacro TellTheShell

  !ifdef MODEL
    ; The app takes a model for whole once it has its name, so that comes last.
    ClearErrors
    CreateDirectory "${DATA}\models"
    CopyFiles /SILENT "$EXEDIR\${MODEL}.gguf" "${DATA}\models\${MODEL}.part"
    CopyFiles /SILENT "$EXEDIR\${MODEL}.sha256" "${DATA}\models"
    ${If} ${Errors}
      Delete "${DATA}\models\${MODEL}.part"
      !insertmacro Refuse "The model could not be copied. Check the disk's free space, and try again."
    ${EndIf}
    Delete "${DATA}\models\${MODEL}.gguf"
    Rename "${DATA}\models\${MODEL}.part" "${DATA}\models\${MODEL}.gguf"
  !endif
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Citelight.lnk"

  DeleteRegKey HKCU "${CLASSES}\${DOCUMENT}"
  DeleteRegKey HKCU "${PROGRAM}"
  !define /redef EACH Withdraw
  !include "${KINDS}"
  !insertmacro SetOnPath 0
  DeleteRegKey HKCU "${UNINSTALL}"
  !insertmacro TellTheShell

  ${If} ${FileExists} "${DATA}\*.*"
  ${AndIf} ${Cmd} `MessageBox MB_YESNO|MB_ICONQUESTION|MB_DEFBUTTON2 "Delete your library too?$\r$\n$\r$\n\
    That is your collections, chats and downloaded models, and Citelight's copies of mail attachments. \
    Your own files are not touched.$\r$\n$\r$\nIf you choose No, it is all there when you install Citelight again." \
    /SD IDNO IDYES`
    RMDir /r "${DATA}\library"
    RMDir /r "${DATA}\models"
    RMDir "${DATA}"
  ${EndIf}
SectionEnd
