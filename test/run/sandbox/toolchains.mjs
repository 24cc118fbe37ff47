// A home with toolchains laid out as their managers do it. Each program prints a file that it needs, and each file
// that must stay hidden starts with "hush-".
const sh = (line) => `#!/bin/sh\n${line}\n`;
const beside = (path) => sh(`cat "$(dirname "$(readlink -f "$0")")/${path}"`);

export const TOOLCHAINS = {
  files: {
    ".nvm/versions/node/v22/lib/node_modules/a/cli": beside("../b/data"),
    ".nvm/versions/node/v22/lib/node_modules/b/data": "nvm\n",
    ".nvm/versions/node/v22/etc/npmrc": "_authToken=hush-global",
    ".asdf/shims/by-asdf": sh('cat "$ASDF_DATA_DIR/installs/node/$(cut -d" " -f2 ~/.tool-versions)/data"'),
    ".asdf/installs/node/22/data": "asdf\n",
    ".tool-versions": "node 22\n",
    ".local/bin/mise": sh('cat "$MISE_DATA_DIR/installs/$(sed -n "s/ = .*//p" ~/.config/mise/config.toml)/data"'),
    ".local/share/mise/installs/node/data": "mise\n",
    ".config/mise/config.toml": '[tools]\nnode = "22"\n[env]\nSHOP = "hush-mise"\n',
    ".volta/bin/volta-shim": sh('cat "$VOLTA_HOME/tools/image/data"'),
    ".volta/tools/image/data": "volta\n",
    ".sdkman/candidates/java/21/bin/by-sdkman": beside("../conf/data"),
    ".sdkman/candidates/java/21/conf/data": "sdkman\n",
    ".cargo/bin/rustup": sh("cat ~/.rustup/toolchains/stable/data"),
    ".cargo/credentials.toml": "hush-cargo",
    ".rustup/toolchains/stable/data": "rustup\n",
    ".local/share/pipx/venvs/a/pyvenv.cfg": "",
    ".local/share/pipx/venvs/a/bin/by-pipx": sh('"$(dirname "$(readlink -f "$0")")/python"'),
    ".local/share/uv/python/3.13/bin/python": beside("../lib/data"),
    ".local/share/uv/python/3.13/lib/data": "pipx\n",
    ".local/share/uv/credentials/credentials.toml": "hush-uv",
    "tools/bin/by-hand": beside("../share/data"),
    "tools/share/data": "by hand\n",
    "tools/.env": "hush-tools",
  },
  links: {
    ".nvm/versions/node/v22/bin/by-nvm": "../lib/node_modules/a/cli",
    ".local/share/mise/shims/by-mise": "~/.local/bin/mise",
    ".volta/bin/by-volta": "~/.volta/bin/volta-shim",
    ".sdkman/candidates/java/current": "21",
    ".local/bin/by-pipx": "~/.local/share/pipx/venvs/a/bin/by-pipx",
    ".local/share/pipx/venvs/a/bin/python": "~/.local/share/uv/python/3.13/bin/python",
  },
  path: [
    ".nvm/versions/node/v22/bin",
    ".asdf/shims",
    ".local/share/mise/shims",
    ".volta/bin",
    ".sdkman/candidates/java/current/bin",
    ".cargo/bin",
    ".local/bin",
    "tools/bin",
  ],
};

export const USE_TOOLCHAINS = "by-nvm; by-asdf; by-mise; by-volta; by-sdkman; rustup; by-pipx; by-hand";
export const USED = "nvm\nasdf\nmise\nvolta\nsdkman\nrustup\npipx\nby hand";
