package org.shardscope.client.net;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Runs a command of the user's for each connection, and talks through its input and output, as ssh's ProxyCommand does. */
public final class CommandTunnel implements NetworkPath {
    private static final Pattern TOKEN = Pattern.compile("%[hp%]");

    /** A tablet publishes its own address, so that is not to be trusted in a shell. */
    private static final Pattern PLAIN_HOST = Pattern.compile("[\\w:][\\w.:-]*");

    private final String command;
    private final Set<Program> running = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** A shell runs the command. {@code %h} in it is the host, {@code %p} the port, and {@code %%} a percent sign. */
    public CommandTunnel(String command) {
        this.command = command;
    }

    @Override
    public Socket dial(Address address) throws ConnectFailure {
        if (!PLAIN_HOST.matcher(address.host()).matches()) {
            throw new ConnectFailure(ConnectStage.REACH, "'" + address.host() + "' is not a host's name.", null);
        }
        if (closed) {
            throw new ConnectFailure(ConnectStage.REACH, "The tunnel is closed.", null);
        }
        String line = TOKEN.matcher(command).replaceAll(token -> switch (token.group()) {
            case "%h" -> address.host();
            case "%p" -> Integer.toString(address.port());
            default -> "%";
        });
        Program program;
        try {
            program = new Program(
                    System.getProperty("os.name").startsWith("Windows")
                            ? new ProcessBuilder("cmd", "/c", line)
                            : new ProcessBuilder("/bin/sh", "-c", line));
        } catch (IOException e) {
            throw new ConnectFailure(ConnectStage.REACH, "The tunnel command cannot be started: " + e.getMessage(), e);
        }
        running.add(program);
        if (closed) {
            close();
        }
        return ForwardedSocket.over(address, output(program), input(program), () -> {
            running.remove(program);
            program.stop();
        });
    }

    private static InputStream output(Program program) {
        return new FilterInputStream(program.process().getInputStream()) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = super.read(into, offset, length);
                if (count < 0) {
                    throwIfFailed(program);
                }
                return count;
            }
        };
    }

    private static OutputStream input(Program program) {
        OutputStream pipe = program.process().getOutputStream();
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try {
                    pipe.write(bytes, offset, length);
                    pipe.flush();
                } catch (IOException brokenPipe) {
                    throwIfFailed(program);
                    throw brokenPipe;
                }
            }
        };
    }

    private static void throwIfFailed(Program program) throws IOException {
        try {
            if (program.failure() instanceof String why) {
                throw new IOException(new ConnectFailure(ConnectStage.REACH, "The tunnel command" + why, null));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    @Override
    public void close() {
        closed = true;
        running.forEach(Program::stop);
    }
}
