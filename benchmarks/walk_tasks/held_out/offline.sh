# Runs a server that listens on $PORT in a network of its own, from which it can reach nothing.
# Its pages come out through a socket file. It needs Debian's `socat` and `iproute2`.
rm -f socket
unshare -rn sh -c '
  ip link set lo up
  "$@" &
  until socat -u /dev/null "TCP:127.0.0.1:$PORT" 2>/dev/null; do kill -0 $! || exit; sleep 0.2; done
  exec socat UNIX-LISTEN:socket,fork,backlog=64 "TCP:127.0.0.1:$PORT,nodelay"
' offline "$@" &
until test -S socket; do kill -0 $! || exit; sleep 0.1; done
exec socat "TCP-LISTEN:$PORT,bind=127.0.0.1,fork,reuseaddr,backlog=64,nodelay" UNIX:socket
