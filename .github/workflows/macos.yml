name: macOS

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
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: macos-15
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update stable && rustup default stable
      - run: packaging/test

  build:
    runs-on: macos-15
    timeout-minutes: 150
    env:
      # Only a tag is signed, and only if the repository has the credentials.
      SIGNS: ${{ github.ref_type == 'tag' && secrets.MACOS_CERTIFICATE != '' }}
      SIDEKICKS_HOMEPAGE_URL: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update stable && rustup default stable

      - name: Put the credentials in a keychain
        if: env.SIGNS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db
          password=$(uuidgen)
          security create-keychain -p "$password" "$keychain"
          security set-keychain-settings -lut 21600 "$keychain"
          security unlock-keychain -p "$password" "$keychain"
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
          rm "$RUNNER_TEMP/certificate.p12"
          security set-key-partition-list -S apple-tool:,apple: -s -k "$password" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain" login.keychain-db
          xcrun notarytool store-credentials sidekicks --keychain "$keychain" \
            --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" --team-id "$APPLE_TEAM_ID"
          {
            echo "SIDEKICKS_SIGN_IDENTITY=Developer ID Application"
            echo "SIDEKICKS_NOTARY_PROFILE=sidekicks"
            echo "SIDEKICKS_NOTARY_KEYCHAIN=$keychain"
          } >>"$GITHUB_ENV"

      - name: Build the app, the disk image and the cask
        run: |
          if [ "$GITHUB_REF_TYPE" = tag ]; then
            export SIDEKICKS_DOWNLOADS_URL=$SIDEKICKS_HOMEPAGE_URL/releases/download/$GITHUB_REF_NAME
          fi
          packaging/release-macos target/dist

      - name: Ask Gatekeeper
        if: env.SIGNS == 'true'
        run: spctl --assess --type execute --verbose target/dist/Sidekicks.app

      - uses: actions/upload-artifact@v7
        with:
          name: Sidekicks
          path: |
            target/dist/*.dmg
            target/dist/sidekicks.rb
          if-no-files-found: error

  smoke:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    env:
      APP: /Applications/Sidekicks.app
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: Sidekicks
          path: target/dist

      - name: Install from the disk image
        run: |
          hdiutil attach target/dist/*.dmg -nobrowse -readonly -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Sidekicks.app" "$APP"
          hdiutil detach -force "$RUNNER_TEMP/image"

      - name: Check the bundle
        run: |
          codesign --verify --deep --strict "$APP"
          plutil -lint "$APP/Contents/Info.plist" "$APP"/Contents/Resources/*.lproj/InfoPlist.strings
          iconutil --convert iconset --output "$RUNNER_TEMP/Sidekicks.iconset" "$APP/Contents/Resources/Sidekicks.icns"
          for program in "$APP"/Contents/MacOS/*; do
            lipo "$program" -verify_arch arm64 x86_64
            # A library from elsewhere, such as Homebrew, would be missing on other Macs.
            if otool -L "$program" | grep -E '^[[:space:]]' | grep -Ev '^[[:space:]]+/(System|usr/lib)/'; then exit 1; fi
          done
          ruby -c target/dist/sidekicks.rb

      - run: packaging/smoke "$APP/Contents/MacOS/sidekicks"
