package org.shardscope.client.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;

/**
 * The keys that SSH servers are known by, in OpenSSH's format.
 *
 * @param own where a newly trusted key is added
 * @param others only read, such as the user's {@code ~/.ssh/known_hosts}
 */
public record KnownHosts(Path own, List<Path> others) {
    private static final System.Logger LOG = System.getLogger(KnownHosts.class.getName());

    record Entry(PublicKey key, boolean revoked, Path file) {
        boolean is(PublicKey other) {
            return KeyUtils.compareKeys(key, other);
        }
    }

    KnownHosts and(List<Path> more) {
        return new KnownHosts(
                own, Stream.concat(others.stream(), more.stream()).distinct().toList());
    }

    List<Entry> of(Address server) throws ConnectFailure {
        List<Entry> entries = new ArrayList<>();
        List<Path> files = new ArrayList<>(others);
        files.add(own);
        for (Path file : files) {
            if (Files.exists(file)) {
                PemReader.text(file)
                        .lines()
                        .forEach(line -> entry(line, server, file).ifPresent(entries::add));
            }
        }
        return entries;
    }

    private static Optional<Entry> entry(String line, Address server, Path file) {
        try {
            KnownHostEntry entry = KnownHostEntry.parseKnownHostEntry(line);
            if (entry == null
                    || "cert-authority".equals(entry.getMarker())
                    || !entry.isHostMatch(server.host(), server.port())) {
                return Optional.empty();
            }
            PublicKey key = entry.getKeyEntry().resolvePublicKey(null, PublicKeyEntryResolver.FAILING);
            return Optional.of(new Entry(key, "revoked".equals(entry.getMarker()), file));
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            LOG.log(Level.DEBUG, "Skipped a line of " + file + ", as ssh would", e);
            return Optional.empty();
        }
    }

    void add(Address server, PublicKey key) throws ConnectFailure {
        String host = server.port() == SshHost.PORT ? server.host() : "[" + server.host() + "]:" + server.port();
        try {
            Files.createDirectories(own.toAbsolutePath().resolveSibling(""));
            boolean lineIsOpen = Files.exists(own) && !PemReader.text(own).matches("(?s)(.*\n)?");
            String line = (lineIsOpen ? "\n" : "") + host + " " + PublicKeyEntry.toString(key) + "\n";
            Files.writeString(own, line, UTF_8, CREATE, APPEND);
        } catch (IOException e) {
            throw new ConnectFailure(ConnectStage.FILES, "The server's key cannot be saved in " + own + ".", e);
        }
    }
}
