package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.AtomicFile;
import org.shardscope.client.support.Folders;
import org.shardscope.engine.tablet.EngineException;

/** A value in a JSON file of its own, which a crash leaves either old or new. */
public final class Stored<T> {
    private static final int FORMAT = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path file;
    private volatile @Nullable T value;

    /** @throws EngineException if the file is damaged, or of a newer format */
    public Stored(Path file, Class<T> type) {
        this.file = file;
        try {
            if (Files.exists(file)) {
                JsonNode json = JSON.readTree(file.toFile());
                int format = json.path("format").asInt();
                if (format > FORMAT) {
                    throw new EngineException(file + " has format " + format + ", which needs a newer Shardscope.");
                }
                if (format < 1 || !json.path("state").isObject()) {
                    throw new EngineException(file + " is damaged.");
                }
                value = JSON.treeToValue(json.get("state"), type);
            }
        } catch (IOException e) {
            throw new EngineException(file + " is damaged or cannot be read.", e);
        }
    }

    public Optional<T> find() {
        return Optional.ofNullable(value);
    }

    public T get() {
        return find().orElseThrow();
    }

    public synchronized void set(T updated) {
        ObjectNode json = JSON.createObjectNode().put("format", FORMAT);
        json.set("state", JSON.valueToTree(updated));
        createFolder(requireNonNull(file.getParent()));
        try {
            AtomicFile.writePrivate(file, json.toPrettyString() + "\n");
        } catch (IOException e) {
            throw new EngineException("Cannot write " + file + ": " + e.getMessage(), e);
        }
        value = updated;
    }

    public synchronized void update(UnaryOperator<T> change) {
        set(change.apply(get()));
    }

    public synchronized void delete() {
        delete(file);
        value = null;
    }

    public static void createFolder(Path folder) {
        try {
            Folders.createPrivate(folder);
        } catch (IOException e) {
            throw new EngineException("Cannot create " + folder + ": " + e.getMessage(), e);
        }
    }

    /** Deletes a file, or a folder with all that is in it. */
    public static void delete(Path path) {
        try {
            Folders.delete(path);
        } catch (IOException e) {
            throw new EngineException("Cannot delete " + path + ": " + e.getMessage(), e);
        }
    }

    /** The entries of a folder that match a glob, by name; none if there is no such folder. */
    public static List<Path> list(Path folder, String glob) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (var entries = Files.newDirectoryStream(folder, glob)) {
            return Lists.newArrayList(entries).stream().sorted().toList();
        } catch (IOException e) {
            throw new EngineException("Cannot read " + folder + ": " + e.getMessage(), e);
        }
    }
}
