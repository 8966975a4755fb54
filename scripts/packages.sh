# shellcheck shell=bash
# Sourced by the other scripts: makes sure that the system has what they need.

RUN_PACKAGES=(gcc libc6-dev libvulkan1 mesa-vulkan-drivers libx11-xcb1 libxkbcommon-x11-0 libxcursor1 libxi6)
# shellcheck disable=SC2034
TEST_PACKAGES=("${RUN_PACKAGES[@]}" libegl1 libegl-mesa0 libgl1-mesa-dri xvfb xdotool openbox golly procps ffmpeg sway wtype grim
    libvulkan-dev cppcheck python3 lua-check flake8 mypy)

# What shows that a Debian package, or its like on another system, is there: a command or a library.
declare_evidence() {
    case $1 in
        gcc | libc6-dev) evidence=cc ;;
        libvulkan1 | libvulkan-dev) evidence=libvulkan.so ;;
        mesa-vulkan-drivers) evidence='libvulkan_\|libGLX_nvidia' ;;
        libx11-xcb1) evidence=libX11-xcb.so ;;
        libxkbcommon-x11-0) evidence=libxkbcommon-x11.so ;;
        libxcursor1) evidence=libXcursor.so ;;
        libxi6) evidence=libXi.so ;;
        libegl1 | libegl-mesa0 | libgl1-mesa-dri) evidence=libEGL.so ;;
        xvfb) evidence=Xvfb ;;
        lua-check) evidence=luacheck ;;
        golly) evidence=bgolly ;;
        procps) evidence="kill" ;;
        *) evidence=$1 ;;
    esac
}

is_installed() {
    if command -v apt-get >/dev/null; then
        [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
        return
    fi
    local evidence
    declare_evidence "$1"
    # Only Linux needs the libraries and the X server.
    [[ $(uname) != Linux && $evidence != cc && $evidence != bgolly && $evidence != ffmpeg ]] && return
    command -v "$evidence" >/dev/null || PATH=$PATH:/sbin ldconfig -p 2>/dev/null | grep "$evidence" >/dev/null
}

# Installs the missing packages on Debian and its relatives, and names them anywhere else.
need_packages() {
    if ! command -v cargo >/dev/null; then
        echo "Rust 1.95 or later is needed; https://rustup.rs installs it." >&2
        exit 1
    fi
    local missing=() as_root=() package
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [[ ${#missing[@]} -eq 0 ]] && return
    if ! command -v apt-get >/dev/null; then
        echo "This system seems to lack what Debian calls: ${missing[*]}" >&2
        return
    fi
    echo "Installing the Debian packages that are missing: ${missing[*]}" >&2
    [[ $(id -u) -eq 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
