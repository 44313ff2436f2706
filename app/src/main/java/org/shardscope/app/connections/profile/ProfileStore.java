package org.shardscope.app.connections.profile;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.shardscope.client.support.AtomicFile;

/** The file of saved profiles. Each change reads it afresh, so two windows do not undo each other's. */
public final class ProfileStore {
    private static final int VERSION = 1;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.INDENT_OUTPUT)
            .defaultPropertyInclusion(JsonInclude.Value.construct(JsonInclude.Include.NON_EMPTY, null))
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.SKIP))
            .withConfigOverride(
                    String.class, text -> text.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
            .withConfigOverride(List.class, list -> list.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
            .build();

    private record Content(int version, List<Profile> profiles) {}

    private final Path folder;
    private final Path file;

    public ProfileStore(Path folder) {
        this.folder = folder;
        file = folder.resolve("connections.json");
    }

    /** A file that is damaged or newer is refused, and then never written. */
    public synchronized List<Profile> load() throws IOException {
        if (!Files.exists(file)) {
            return List.of();
        }
        try {
            JsonNode json = JSON.readTree(file.toFile());
            int version = json.path("version").asInt();
            if (version > VERSION) {
                throw new IOException(file + " was written by a newer Shardscope.");
            }
            if (version < VERSION) {
                throw new IOException(file + " is not a list of Shardscope's connections.");
            }
            List<Profile> profiles = JSON.treeToValue(json, Content.class).profiles();
            Set<String> ids = new HashSet<>();
            for (Profile profile : profiles) {
                // An id names a folder.
                if (!profile.id().matches("[\\w-]+") || !ids.add(profile.id())) {
                    throw new IOException(file + " has a bad or repeated id: '" + profile.id() + "'.");
                }
            }
            return profiles;
        } catch (JacksonException e) {
            String place = e.getLocation() == null || e.getLocation().getLineNr() < 1
                    ? ""
                    : " in line " + e.getLocation().getLineNr();
            throw new IOException(file + " is damaged" + place + ": " + e.getOriginalMessage(), e);
        }
    }

    /** Adds the profile, or replaces the one with its id. */
    public synchronized void save(Profile profile) throws IOException {
        List<Profile> profiles = new ArrayList<>(load());
        profiles.replaceAll(saved -> saved.id().equals(profile.id()) ? profile : saved);
        if (!profiles.contains(profile)) {
            profiles.add(profile);
        }
        write(profiles);
    }

    public synchronized void delete(String id) throws IOException {
        write(load().stream().filter(profile -> !profile.id().equals(id)).toList());
    }

    private void write(List<Profile> profiles) throws IOException {
        Files.createDirectories(folder);
        AtomicFile.writePrivate(file, JSON.writeValueAsString(new Content(VERSION, profiles)) + "\n");
    }
}
