"""Joins a client's connection to another, byte for byte, as CONNECT and WebSockets need."""

import asyncio
from contextlib import suppress

from aiohttp import web

_CHUNK_BYTES = 65536


async def splice(
    request: web.BaseRequest, far: tuple[asyncio.StreamReader, asyncio.StreamWriter], greeting: bytes = b""
) -> None:
    """Take the connection over from aiohttp, and carry bytes both ways until either side closes."""
    far_reader, far_writer = far
    transport = request.transport
    if transport is None:
        far_writer.close()
        return
    reader = asyncio.StreamReader()
    protocol = asyncio.StreamReaderProtocol(reader)
    protocol.connection_made(transport)
    transport.set_protocol(protocol)
    writer = asyncio.StreamWriter(transport, protocol, reader, asyncio.get_running_loop())
    writer.write(greeting)
    pumps = [asyncio.create_task(_pump(reader, far_writer)), asyncio.create_task(_pump(far_reader, writer))]
    try:
        await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for pump in pumps:
            pump.cancel()
        far_writer.close()
        transport.set_protocol(request.protocol)
        writer.close()


async def _pump(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while chunk := await source.read(_CHUNK_BYTES):
            sink.write(chunk)
            await sink.drain()
