name: Test, build and smoke-test

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: .cache/models
          key: models-${{ runner.os }}-${{ hashFiles('resources/models.toml', 'desktop/citelight/models/*.py') }}
      - name: Allow the user namespaces of the privacy test
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: python installer/check.py

  linux:
    runs-on: ubuntu-24.04
    # A package runs on systems as new as the one that built it. The smoke test mounts and changes root.
    container:
      image: debian:12
      options: --privileged --init
    timeout-minutes: 180
    steps:
      - name: Install the tools
        run: |
          dpkg --add-architecture i386
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends \
            build-essential bzip2 ca-certificates curl git libpython3.11 python3-dev python3-venv xz-utils \
            libgtk-3-0 libvulkan1 libwayland-cursor0 libwayland-egl1 \
            debootstrap desktop-file-utils mesa-vulkan-drivers nsis qemu-user wine wine32:i386 wine64 xdotool xvfb
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: python3 installer/package.py
      - run: python3 installer/smoke.py
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist
          compression-level: 0
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: screenshots
          path: build/screenshots

  windows:
    runs-on: windows-2025
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install NSIS
        shell: pwsh
        run: |
          choco install nsis --yes --no-progress
          "${env:ProgramFiles(x86)}\NSIS" >> $env:GITHUB_PATH
      - name: Import the certificate, if there is one
        if: github.event_name != 'pull_request'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          if (-not $env:CERTIFICATE) { exit 0 }
          $file = "$env:RUNNER_TEMP\certificate.pfx"
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $imported = Import-PfxCertificate $file Cert:\CurrentUser\My -Password $password | Where-Object HasPrivateKey
          Remove-Item $file
          "CITELIGHT_WINDOWS_CERTIFICATE=$($imported.Thumbprint)" >> $env:GITHUB_ENV
          $tool = Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe" | Select-Object -Last 1
          $tool.DirectoryName >> $env:GITHUB_PATH
      - run: python installer/package.py
      - run: python installer/smoke.py
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist
          compression-level: 0

  macos:
    runs-on: macos-15
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Import the keys, if there are any
        if: github.event_name != 'pull_request'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          NOTARY_KEY: ${{ secrets.NOTARY_KEY }}
          NOTARY_KEY_ID: ${{ secrets.NOTARY_KEY_ID }}
          NOTARY_ISSUER: ${{ secrets.NOTARY_ISSUER }}
        run: |
          [ -n "$CERTIFICATE" ] || exit 0
          cd "$RUNNER_TEMP"
          keychain="$RUNNER_TEMP/signing.keychain-db"
          secret=$(uuidgen)
          security create-keychain -p "$secret" "$keychain"
          security set-keychain-settings "$keychain"
          security unlock-keychain -p "$secret" "$keychain"
          security list-keychains -d user -s "$keychain" login.keychain
          base64 --decode <<< "$CERTIFICATE" > certificate.p12
          security import certificate.p12 -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          rm certificate.p12
          security set-key-partition-list -S apple-tool:,apple: -k "$secret" "$keychain" > /dev/null
          identity=$(security find-identity -v -p codesigning "$keychain" | awk '/Developer ID Application/ {print $2; exit}')
          echo "CITELIGHT_MACOS_IDENTITY=${identity:?The certificate is no Developer ID}" >> "$GITHUB_ENV"
          [ -n "$NOTARY_KEY" ] || exit 0
          printf '%s\n' "$NOTARY_KEY" > notary.p8
          xcrun notarytool store-credentials citelight --key notary.p8 --key-id "$NOTARY_KEY_ID" --issuer "$NOTARY_ISSUER"
          rm notary.p8
          echo "CITELIGHT_NOTARY_PROFILE=citelight" >> "$GITHUB_ENV"
      - run: python installer/package.py
      - run: python installer/smoke.py
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist
          compression-level: 0
