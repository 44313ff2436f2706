package org.shardscope.collations;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.shardscope.collations.table.TableStore;

/**
 * The character sets and collations of one kind of server. There is one instance of each, safe to share between
 * threads. Looking one up loads no table; its first use does.
 */
public final class Collations {
    private static final Map<ServerKind, Collations> BY_KIND = new ConcurrentHashMap<>();

    private final ServerKind serverKind;
    private final List<Collation> all;
    private final Map<String, CharacterSet> characterSets = new LinkedHashMap<>();
    private final Map<String, Collation> byName = new HashMap<>();
    private final Map<Integer, Collation> byId = new HashMap<>();

    private Collations(ServerKind serverKind) {
        this.serverKind = serverKind;
        TableStore store = new TableStore(serverKind.name().toLowerCase(Locale.ROOT));
        for (List<String> row : store.list("character-sets")) {
            CharacterSet characterSet = new CharacterSet(serverKind, row, store);
            characterSets.put(characterSet.name(), characterSet);
        }
        List<Collation> collations = new ArrayList<>();
        for (List<String> row : store.list("collations")) {
            CollationSpec spec = CollationSpec.parse(row);
            Collation collation =
                    new Collation(spec, characterSet(spec.characterSet()).orElseThrow(), store);
            collations.add(collation);
            byName.put(collation.name(), collation);
            byId.put(collation.id(), collation);
        }
        all = List.copyOf(collations);
    }

    public static Collations of(ServerKind serverKind) {
        return BY_KIND.computeIfAbsent(serverKind, Collations::new);
    }

    public ServerKind serverKind() {
        return serverKind;
    }

    /** Every collation, by name. */
    public List<Collation> all() {
        return all;
    }

    /** Ignores case, and takes {@code utf8_} as {@code utf8mb3_}. */
    public Optional<Collation> byName(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        return Optional.ofNullable(byName.get(key.startsWith("utf8_") ? "utf8mb3" + key.substring(4) : key));
    }

    /** Finds a collation by the id that the protocol uses. */
    public Optional<Collation> byId(int id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** Every character set, by name. */
    public List<CharacterSet> characterSets() {
        return List.copyOf(characterSets.values());
    }

    /** Ignores case, and takes {@code utf8} as {@code utf8mb3}. */
    public Optional<CharacterSet> characterSet(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        return Optional.ofNullable(characterSets.get(key.equals("utf8") ? "utf8mb3" : key));
    }

    public Collation binary() {
        return byName("binary").orElseThrow();
    }
}
