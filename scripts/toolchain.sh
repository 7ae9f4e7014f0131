# Installs what scripts/run and scripts/test need. Sourced by both.
#
# With a conda client, each tool goes into its own folder under $tools, where spirv-lens looks without being told.
# Without one, it comes from Homebrew or apt.

tools="${XDG_DATA_HOME:-$HOME/.local/share}/spirv-lens"
PATH="$PATH:$HOME/.cargo/bin:$tools/rust/bin"

say() { printf 'spirv-lens: %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

# install FOLDER CONDA_PACKAGE BREW_FORMULA APT_PACKAGE
install() {
    local client
    for client in micromamba mamba conda; do
        if have "$client"; then
            say "installing $2 from conda-forge into $tools/$1"
            "$client" create --yes --quiet --prefix "$tools/$1" --override-channels --channel conda-forge "$2" >&2
            return
        fi
    done
    install_packaged "$3" "$4" && return
    say "install micromamba, and run this again to get $2 from conda-forge"
    return 1
}

# install_packaged BREW_FORMULA APT_PACKAGE
install_packaged() {
    local as_root=(env)
    if have brew; then
        say "installing $1 with Homebrew"
        brew install "$1" >&2
    elif have apt-get; then
        say "installing $2 with apt"
        [ "$(id -u)" = 0 ] || as_root=(sudo)
        { "${as_root[@]}" apt-get update --quiet && "${as_root[@]}" apt-get install --yes --quiet "$2"; } >&2
    else
        say "$2 is missing, and there is no brew or apt-get to install it with"
        return 1
    fi
}

need_rust() {
    have cargo && return
    install rust rust rust rustup
    have cargo && cargo --version >/dev/null 2>&1 || rustup default stable
}

# found PATTERN: whether `spirv-lens doctor` lists such a tool. $binary is the spirv-lens to ask.
found() {
    local report
    report=$("$binary" doctor || true)
    grep -Eq "^([A-Za-z-]+|  also found): $1" <<<"$report"
}

# need_llc MAJOR
need_llc() { found "LLVM $1\." || install "llvm-$1" "llvm-tools=$1" "llvm@$1" "llvm-$1"; }

install_spirv_tools() { install spirv-tools spirv-tools spirv-tools spirv-tools; }
