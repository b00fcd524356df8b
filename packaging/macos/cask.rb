cask "sidekicks" do
  version "@VERSION@"
  sha256 "@SHA256@"

  url "@DOWNLOADS@/Sidekicks-#{version}.dmg"
  name "Sidekicks"
  desc "AI agents in the menu bar"
  homepage "@HOMEPAGE@"

  depends_on macos: :ventura

  app "Sidekicks.app"
  binary "#{appdir}/Sidekicks.app/Contents/MacOS/sidekicks"

  uninstall quit: "app.sidekicks"

  zap trash: [
    "~/.config/sidekicks",
    "~/Library/Application Support/Sidekicks",
    "~/Library/Caches/app.sidekicks",
    "~/Library/LaunchAgents/app.sidekicks.login.*.plist",
    "~/Library/WebKit/app.sidekicks",
  ]
end
