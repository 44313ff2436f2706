package org.shardscope.app.connections.profile;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.shardscope.client.support.JsonStore;

/** The file of saved profiles. Each change reads it afresh under a lock, so two windows do not undo each other's. */
public final class ProfileStore {

    private static final ObjectMapper JSON = JsonMapper.builder()
            .defaultPropertyInclusion(JsonInclude.Value.construct(JsonInclude.Include.NON_EMPTY, null))
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.SKIP))
            .withConfigOverride(
                    String.class, text -> text.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
            .withConfigOverride(List.class, list -> list.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
            .build();

    private static final JsonStore<Content> STORE = JsonStore.of("version", 2, Content.class)
            .mappedBy(JSON)
            .orPreviousWhile(content -> content.profiles().stream().allMatch(ProfileStore::fitsVersionOne));

    private record Content(List<Profile> profiles) {}

    private final Path folder;
    private final Path file;

    public ProfileStore(Path folder) {
        this.folder = folder;
        file = folder.resolve("connections.json");
    }

    private static boolean fitsVersionOne(Profile profile) {
        return !(profile instanceof RemoteProfile remote)
                || (Stream.ofNullable(remote.ssh())
                                .allMatch(ssh ->
                                        ssh.equals(new SshSettings(ssh.address(), ssh.user(), ssh.key(), "", false, ""))
                                                && !ssh.user().isEmpty())
                        && Stream.ofNullable(remote.vitess())
                                .allMatch(vitess -> vitess.equals(new VitessSettings(
                                                vitess.vtctld(),
                                                vitess.gatewayHttp(),
                                                vitess.tabletRules(),
                                                "",
                                                null,
                                                null))
                                        && !vitess.gatewayHttp().matches(".*[,\\s].*")));
    }

    /** A file that is damaged or newer is refused, and then never written. */
    public List<Profile> load() throws IOException {
        return checked(STORE.read(file));
    }

    /** Adds the profile, or replaces the one with its id. */
    public void save(Profile profile) throws IOException {
        change(profiles -> {
            profiles.replaceAll(saved -> saved.id().equals(profile.id()) ? profile : saved);
            if (!profiles.contains(profile)) {
                profiles.add(profile);
            }
        });
    }

    public void delete(String id) throws IOException {
        change(profiles -> profiles.removeIf(profile -> profile.id().equals(id)));
    }

    private void change(Consumer<List<Profile>> edit) throws IOException {
        Files.createDirectories(folder);
        STORE.update(file, stored -> {
            List<Profile> profiles = new ArrayList<>(checked(stored));
            edit.accept(profiles);
            return new Content(profiles);
        });
    }

    private List<Profile> checked(Optional<Content> stored) throws IOException {
        List<Profile> profiles = stored.map(Content::profiles).orElse(List.of());
        Set<String> ids = new HashSet<>();
        for (Profile profile : profiles) {
            // An id names a folder.
            if (!profile.id().matches("[\\w-]+") || !ids.add(profile.id())) {
                throw new IOException(file + " has a bad or repeated id: '" + profile.id() + "'.");
            }
        }
        return profiles;
    }
}
