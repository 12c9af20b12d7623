; Put $INSTDIR on the user's Path, or take it off. An NSIS string ends at 1,024 characters and a Path does not, so
; it is edited in a buffer. There it stands between two semicolons, so that every entry does.

!define PATH_BYTES 65536
!define ENVIRONMENT 'p 0x80000001, w "Environment", w "Path"'

!macro SetOnPath WANTED
  System::Alloc 70000
  Pop $0
  IntPtrOp $1 $0 + 2
  System::Call 'kernel32::lstrcpyW(p r0, w ";")'
  ; Either kind of string, with its %VARIABLES% left as they are.
  System::Call 'advapi32::RegGetValueW(${ENVIRONMENT}, i 0x10000006, p 0, p r1, *i ${PATH_BYTES}) i .r2'
  ${If} $2 == 0
  ${OrIf} $2 == 2 ; there is none yet
    System::Call 'kernel32::lstrlenW(p r1) i .r2'
    ${If} $2 > 0
      System::Call 'kernel32::lstrcatW(p r0, w ";")'
    ${EndIf}
    StrCpy $5 ";$INSTDIR;"
    System::Call 'shlwapi::StrStrIW(p r0, w r5) p .r3'
    !if ${WANTED} == 1
      ${If} $3 == 0
        System::Call 'kernel32::lstrcatW(p r0, w d)'
        !insertmacro SavePath
      ${EndIf}
    !else
      ${If} $3 != 0
        StrLen $4 ";$INSTDIR"
        IntOp $4 $4 * 2
        IntPtrOp $4 $3 + $4
        System::Call 'kernel32::lstrlenW(p r4) i .r2'
        IntOp $2 $2 + 1
        IntOp $2 $2 * 2
        System::Call 'kernel32::RtlMoveMemory(p r3, p r4, i r2)'
        System::Call 'kernel32::lstrlenW(p r0) i .r2'
        ${If} $2 > 1
          ; Without its closing semicolon.
          IntOp $2 $2 - 1
          IntOp $2 $2 * 2
          IntPtrOp $4 $0 + $2
          System::Call '*$4(&i2 0)'
          !insertmacro SavePath
        ${Else}
          DeleteRegValue HKCU Environment Path
        ${EndIf}
      ${EndIf}
    !endif
  ${EndIf}
  System::Free $0
!macroend

!macro SavePath
  System::Call 'kernel32::lstrlenW(p r1) i .r2'
  IntOp $2 $2 + 1
  IntOp $2 $2 * 2
  System::Call 'advapi32::RegSetKeyValueW(${ENVIRONMENT}, i 2, p r1, i r2)'
!macroend
