package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Folders;
import org.shardscope.client.support.JsonStore;
import org.shardscope.client.support.Signal;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.FileWork;

/** A value in a JSON file of its own, which a crash leaves either old or new. */
public final class StoredState<T> {
    private static final JsonStore<Envelope> STORE = JsonStore.of("format", 1, Envelope.class);

    private record Envelope(@Nullable ObjectNode state) {}

    private final Signal changes = new Signal();

    private final Path file;
    private volatile @Nullable T value;

    /** @throws EngineException if the file is damaged, or of a newer format */
    public StoredState(Path file, Class<T> type) {
        this.file = file;
        try {
            if (STORE.read(file).orElse(null) instanceof Envelope envelope) {
                if (envelope.state() == null) {
                    throw new EngineException(file + " is damaged.");
                }
                value = STORE.json().treeToValue(envelope.state(), type);
            }
        } catch (JsonStore.UnreadableException e) {
            throw new EngineException(e.getMessage(), e);
        } catch (IOException e) {
            throw new EngineException(file + " is damaged or cannot be read.", e);
        }
    }

    public Optional<T> find() {
        return Optional.ofNullable(value);
    }

    /** Raised whenever the value has been set. */
    public Signal changes() {
        return changes;
    }

    public T get() {
        return find().orElseThrow();
    }

    public synchronized void set(T updated) {
        createFolder(requireNonNull(file.getParent()));
        FileWork.perform(
                "write " + file,
                () -> STORE.write(file, new Envelope(STORE.json().valueToTree(updated))));
        value = updated;
        changes.raise();
    }

    public synchronized void update(UnaryOperator<T> change) {
        set(change.apply(get()));
    }

    public synchronized void delete() {
        delete(file);
        value = null;
    }

    public static void createFolder(Path folder) {
        FileWork.perform("create " + folder, () -> Folders.createPrivate(folder));
    }

    /** Deletes a file, or a folder with all that is in it. */
    public static void delete(Path path) {
        FileWork.perform("delete " + path, () -> Folders.delete(path));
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
