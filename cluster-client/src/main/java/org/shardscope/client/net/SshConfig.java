package org.shardscope.client.net;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The user's SSH settings. OpenSSH itself reads their file, so Include, Match and wildcards mean what they do to it.
 *
 * @param folder such as {@code ~/.ssh}
 * @param environment where the agent's socket is named
 */
public record SshConfig(Path folder, Map<String, String> environment) {
    private static final int MOST_JUMPS = 8;
    private static final List<String> USUAL_KEYS = List.of("~/.ssh/id_rsa", "~/.ssh/id_ecdsa", "~/.ssh/id_ed25519");
    private static final String WINDOWS_AGENT = "\\\\.\\pipe\\openssh-ssh-agent";
    private static final Pattern TOKEN = Pattern.compile("%.|\\$\\{\\w+}");

    /**
     * The servers to log in to, each through the one before.
     *
     * @param proxyCommand what reaches the first, for a {@link CommandTunnel}
     */
    public record Chain(Optional<String> proxyCommand, List<SshHost> hosts) {}

    /** Jump hosts that are given take the place of those in the file. Blocks. */
    public Chain chainTo(SshDestination target, List<SshDestination> jumps)
            throws ConnectFailure, InterruptedException {
        Deque<SshHost> hosts = new ArrayDeque<>();
        Deque<SshDestination> before = new ArrayDeque<>(jumps);
        for (SshDestination next = target; hosts.size() <= MOST_JUMPS; next = before.removeLast()) {
            Entry entry = new Entry(next, settings(next));
            hosts.addFirst(entry.host());
            if (before.isEmpty()) {
                entry.value("proxyjump").map(SshDestination::parseAll).ifPresent(before::addAll);
            }
            if (before.isEmpty()) {
                return new Chain(entry.value("proxycommand").map(entry::asCommand), List.copyOf(hosts));
            }
        }
        throw new ConnectFailure(
                ConnectStage.FILES,
                "The jump hosts of " + target.host() + " in " + file() + " go round in a circle.",
                null);
    }

    private Path file() {
        return folder.resolve("config");
    }

    private ListMultimap<String, String> settings(SshDestination to) throws ConnectFailure, InterruptedException {
        ListMultimap<String, String> settings = ArrayListMultimap.create();
        if (!Files.exists(file())) {
            settings.putAll("identityfile", USUAL_KEYS);
            return settings;
        }
        List<String> command = new ArrayList<>(List.of("ssh", "-G", "-T", "-F", file().toString()));
        if (!to.user().isEmpty()) {
            command.addAll(List.of("-l", to.user()));
        }
        to.port().ifPresent(port -> command.addAll(List.of("-p", Integer.toString(port))));
        command.addAll(List.of("--", to.host()));
        Program.output("ssh, which reads " + file() + ",", new ProcessBuilder(command), NetworkPath.CONNECT_TIMEOUT)
                .lines()
                .map(line -> line.split(" ", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> settings.put(parts[0], parts[1]));
        return settings;
    }

    private final class Entry {
        private final SshDestination typed;
        private final ListMultimap<String, String> settings;
        private final Address server;
        private final String user;

        Entry(SshDestination typed, ListMultimap<String, String> settings) {
            this.typed = typed;
            this.settings = settings;
            server = new Address(
                    value("hostname").orElse(typed.host()),
                    value("port").map(Integer::valueOf).orElse(typed.port().orElse(SshHost.PORT)));
            user = value("user")
                    .orElse(typed.orUser(System.getProperty("user.name")).user());
        }

        Optional<String> value(String key) {
            return settings.get(key).stream().findFirst().filter(value -> !value.equals("none"));
        }

        SshHost host() {
            return new SshHost(
                    server,
                    user,
                    settings.get("identityfile").stream().map(this::path).toList(),
                    agent(),
                    value("identitiesonly").equals(Optional.of("yes")),
                    value("hostkeyalias")
                            .map(alias -> new Address(alias, SshHost.PORT))
                            .orElse(server),
                    Stream.of("userknownhostsfile", "globalknownhostsfile")
                            .flatMap(key -> value(key).stream())
                            .flatMap(Splitter.on(' ')::splitToStream)
                            .map(this::path)
                            .filter(Files::isRegularFile)
                            .toList());
        }

        private Optional<Path> agent() {
            String named = settings.get("identityagent").stream().findFirst().orElse("SSH_AUTH_SOCK");
            if (named.matches("SSH_AUTH_SOCK|\\$\\w+")) {
                return Optional.ofNullable(environment.get(named.replace("$", "")))
                        .filter(socket -> !socket.isEmpty())
                        .or(() -> Optional.of(WINDOWS_AGENT)
                                .filter(_ -> System.getProperty("os.name").startsWith("Windows")))
                        .map(Path::of);
            }
            return value("identityagent").map(this::path);
        }

        private Path path(String text) {
            String expanded = expand(text).replace("%%", "%");
            return expanded.startsWith("~/.ssh/")
                    ? folder.resolve(expanded.substring("~/.ssh/".length()))
                    : expanded.startsWith("~/") ? folder.resolveSibling(expanded.substring(2)) : Path.of(expanded);
        }

        /** ssh leaves variables in a command to the shell. */
        String asCommand(String text) {
            if (text.contains("%r") && !user.matches("\\w[\\w.@+-]*")) {
                throw new IllegalArgumentException(
                        "A shell would misread the user '" + user + "' in the ProxyCommand.");
            }
            return Pattern.compile("%.")
                    .matcher(text)
                    .replaceAll(token -> Matcher.quoteReplacement(expand(token.group())));
        }

        private String expand(String text) {
            return TOKEN.matcher(text)
                    .replaceAll(found -> Matcher.quoteReplacement(
                            switch (found.group()) {
                                case "%d" -> String.valueOf(folder.getParent());
                                case "%h" -> server.host();
                                case "%n" -> typed.host();
                                case "%p" -> Integer.toString(server.port());
                                case "%r" -> user;
                                case "%u" -> System.getProperty("user.name");
                                default ->
                                    environment.getOrDefault(found.group().replaceAll("^\\$\\{|}$", ""), found.group());
                            }));
        }
    }
}
