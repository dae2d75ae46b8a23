# slow_compiler.sh COMPILER ARGUMENT...: while the file `hold` exists, a compiler has read its source and not yet
# written its object.
game=$(dirname "$0")
"$@" || exit
while [ "$1" != -o ]; do shift; done
while [ -e "$game/hold" ]; do
    echo $$ >>"$game/held"
    sleep 0.02
done
touch "$2"
