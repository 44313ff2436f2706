package org.shardscope.client.net;

import com.google.common.collect.Comparators;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.shardscope.client.support.Deadline;

/** Runs a command of the user's for each connection, and talks through its input and output, as ssh's ProxyCommand does. */
public final class CommandTunnel implements NetworkPath {
    private static final Pattern TOKEN = Pattern.compile("%[hp%]");

    /** A tablet publishes its own address, so that is not to be trusted in a shell. */
    private static final Pattern PLAIN_HOST = Pattern.compile("[\\w:][\\w.:-]*");

    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    /** Polls would otherwise repeat a login that a bastion refuses, each second for each tablet. */
    private record Setback(ConnectFailure failure, Duration pause, Deadline over) {}

    private final String command;
    private final Set<Program> running = ConcurrentHashMap.newKeySet();
    private final Map<Address, Setback> setbacks = new ConcurrentHashMap<>();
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
        if (setbacks.get(address) instanceof Setback last && !last.over().hasPassed()) {
            throw last.failure();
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
        return ForwardedSocket.over(address, output(program, address), input(program, address), () -> {
            running.remove(program);
            program.stop();
        });
    }

    private InputStream output(Program program, Address address) {
        return new FilterInputStream(program.process().getInputStream()) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = super.read(into, offset, length);
                if (count < 0) {
                    throwIfFailed(program, address);
                } else {
                    setbacks.remove(address);
                }
                return count;
            }
        };
    }

    private OutputStream input(Program program, Address address) {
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
                    throwIfFailed(program, address);
                    throw brokenPipe;
                }
            }
        };
    }

    private void throwIfFailed(Program program, Address address) throws IOException {
        try {
            // One that has been stopped from here has not failed.
            if (running.contains(program) && program.failure() instanceof String why) {
                ConnectFailure failure = new ConnectFailure(ConnectStage.REACH, "The tunnel command" + why, null);
                setbacks.compute(address, (_, last) -> {
                    Duration pause = last == null
                            ? FIRST_PAUSE
                            : Comparators.min(last.pause().multipliedBy(2), LONGEST_PAUSE);
                    return new Setback(failure, pause, Deadline.after(pause));
                });
                throw new IOException(failure);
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
