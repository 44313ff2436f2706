package org.shardscope.client.support;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One kind of stored JSON file: an object with the fields of a {@code T}, and its version under a key of its own. Files
 * are private, and a crash leaves one old or new.
 *
 * @param fitsPrevious if the version only added fields to the one before: whether a value uses none of them
 */
public record JsonStore<T>(
        String versionKey, int version, Class<T> type, ObjectMapper json, Optional<Predicate<T>> fitsPrevious) {
    private static final ObjectMapper PLAIN = new ObjectMapper();

    public enum Flaw {
        DAMAGED,
        /** It is JSON, but has no version. */
        FOREIGN,
        NEWER
    }

    /** The message names the file and quotes no value from it, since that may be a password. */
    public static final class UnreadableException extends IOException {
        private static final long serialVersionUID = 1;
        private final Flaw flaw;

        private UnreadableException(Flaw flaw, String message) {
            super(message);
            this.flaw = flaw;
        }

        @Override
        public String getMessage() {
            return String.valueOf(super.getMessage());
        }

        public Flaw flaw() {
            return flaw;
        }
    }

    @FunctionalInterface
    public interface Change<T> {
        T apply(Optional<T> stored) throws IOException;
    }

    public static <T> JsonStore<T> of(String versionKey, int version, Class<T> type) {
        return new JsonStore<>(versionKey, version, type, PLAIN, Optional.empty());
    }

    public JsonStore<T> mappedBy(ObjectMapper mapper) {
        return new JsonStore<>(versionKey, version, type, mapper, fitsPrevious);
    }

    /** Reads the version before too, and writes it while it can, so that its release still opens the file. */
    public JsonStore<T> orPreviousWhile(Predicate<T> fits) {
        return new JsonStore<>(versionKey, version, type, json, Optional.of(fits));
    }

    /** Empty if there is no such file. */
    public Optional<T> read(Path file) throws IOException {
        return Files.exists(file) ? Optional.of(parse(file.toString(), Files.readAllBytes(file))) : Optional.empty();
    }

    /** For a value that is stored inside another file. {@code source} names it in messages. */
    public T parse(String source, byte[] text) throws IOException {
        try {
            JsonNode tree = json.readTree(text);
            int found = tree.path(versionKey).asInt();
            if (found < 1 || !(tree instanceof ObjectNode fields)) {
                throw new UnreadableException(Flaw.FOREIGN, source + " is damaged, or is not Shardscope's.");
            }
            if (found > version) {
                throw new UnreadableException(
                        Flaw.NEWER, source + " has format " + found + ", which needs a newer Shardscope.");
            }
            if (found < (fitsPrevious.isPresent() ? version - 1 : version)) {
                throw new UnreadableException(
                        Flaw.DAMAGED, source + " is damaged: no release wrote format " + found + ".");
            }
            fields.remove(versionKey);

            return json.treeToValue(fields, type);
        } catch (JacksonException e) {
            throw new UnreadableException(Flaw.DAMAGED, source + " is damaged" + place(e) + ".");
        }
    }

    private static String place(JacksonException failure) {
        if (failure instanceof JsonMappingException mapping
                && !mapping.getPath().isEmpty()) {
            return mapping.getPath().stream()
                    .map(step -> step.getFieldName() != null ? step.getFieldName() : String.valueOf(step.getIndex()))
                    .collect(Collectors.joining("/", " at /", ""));
        }
        JsonLocation location = failure.getLocation();
        return location == null || location.getLineNr() < 1 ? "" : " in line " + location.getLineNr();
    }

    /** The file's folder must exist. */
    public void write(Path file, T value) throws IOException {
        AtomicFile.writePrivate(file, toJson(value).toPrettyString() + "\n");
    }

    public ObjectNode toJson(T value) {
        int written = fitsPrevious.filter(fits -> fits.test(value)).isPresent() ? version - 1 : version;
        return json.createObjectNode().put(versionKey, written).setAll(json.<ObjectNode>valueToTree(value));
    }

    /** Reads, changes and writes under a lock beside the file, so that two processes do not undo each other's changes. */
    public void update(Path file, Change<T> change) throws IOException {
        // A process can hold a file's lock only once, so its own threads take turns first.
        synchronized (JsonStore.class) {
            try (FileChannel channel =
                            FileChannel.open(file.resolveSibling(file.getFileName() + ".lock"), CREATE, WRITE);
                    FileLock _ = channel.lock()) {
                write(file, change.apply(read(file)));
            }
        }
    }
}
