package org.shardscope.engine.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.catalog.vindex.MultiColumnFunction;
import org.shardscope.engine.catalog.vindex.PiecewiseFunction;
import org.shardscope.engine.catalog.vindex.RegionFunction;
import org.shardscope.engine.catalog.vindex.SimpleFunction;
import org.shardscope.engine.catalog.vindex.StaticMapFunction;
import org.shardscope.engine.catalog.vindex.Vindex;
import org.shardscope.engine.catalog.vindex.VindexValue;
import vschema.Vschema;

/** Builds one vindex from its VSchema entry, checking its parameters. */
final class VindexFactory {
    private static final List<String> LOOKUP_FAMILIES =
            List.of("lookup", "consistent_lookup", "lookup_hash", "lookup_unicodeloosemd5_hash");
    private static final List<String> LOOKUP_SWITCHES =
            List.of("write_only", "ignore_nulls", "batch_lookup", "autocommit", "multi_shard_autocommit", "no_verify");

    private final String name;
    private final Vschema.Vindex entry;
    private final VSchemaPath place;
    private final Map<String, String> params;

    VindexFactory(String name, Vschema.Vindex entry, VSchemaPath place) {
        this.name = name;
        this.entry = entry;
        this.place = place;
        this.params = Collections.unmodifiableMap(new TreeMap<>(entry.getParamsMap()));
    }

    Vindex create() {
        if (LOOKUP_FAMILIES.contains(entry.getType().replaceFirst("_unique$", ""))) {
            return lookup();
        }
        KeyFunction function =
                switch (entry.getType()) {
                    case "multicol" -> multiColumn();
                    case "cfc" -> piecewise();
                    case "numeric_static_map" -> staticMap();
                    case "region_experimental", "region_json" -> region();
                    default -> simple();
                };
        return new ComputedVindex(name, entry.getType(), params, function);
    }

    private SimpleFunction simple() {
        List<String> types = new ArrayList<>(LOOKUP_FAMILIES);
        LOOKUP_FAMILIES.forEach(family -> types.add(family + "_unique"));
        types.addAll(List.of("multicol", "cfc", "numeric_static_map", "region_experimental", "region_json"));
        Stream.of(SimpleFunction.values()).forEach(function -> types.add(function.type()));
        SimpleFunction function = SimpleFunction.ofType(entry.getType())
                .orElseThrow(() -> place.at("type").unknown("vindex type", entry.getType(), types));
        allow(List.of());
        return function;
    }

    private LookupVindex lookup() {
        List<String> known = new ArrayList<>(List.of("table", "from", "to", "read_lock", "cost"));
        known.addAll(LOOKUP_SWITCHES);
        allow(known);
        if (!params.isEmpty()) {
            List.of("table", "from", "to").forEach(this::required);
        }
        LOOKUP_SWITCHES.forEach(param -> choice(param, List.of("true", "false")));
        choice("read_lock", List.of("exclusive", "shared", "none"));
        if (params.containsKey("cost")) {
            number("cost", required("cost"), 0, Short.MAX_VALUE);
        }
        return new LookupVindex(name, entry.getType(), params, entry.getOwner().isEmpty() ? null : entry.getOwner());
    }

    private KeyFunction multiColumn() {
        allow(List.of("column_count", "column_vindex", "column_bytes"));
        int count = number("column_count", required("column_count"), 1, Long.BYTES);
        List<SimpleFunction> parts = perColumn("column_vindex", count).stream()
                .map(type -> type.isEmpty() ? SimpleFunction.HASH : part("column_vindex", type))
                .toList();
        List<Integer> widths = new ArrayList<>();
        for (String width : perColumn("column_bytes", count)) {
            widths.add(width.isEmpty() ? 0 : number("column_bytes", width, 1, Long.BYTES));
        }
        int bytesLeft = Long.BYTES - widths.stream().mapToInt(Integer::intValue).sum();
        int unset = Collections.frequency(widths, 0);
        if (bytesLeft < unset) {
            throw param("column_bytes").mistake("the columns need more than the 8 bytes of a keyspace id");
        }
        for (; unset > 0; unset--) {
            int width = Math.ceilDiv(bytesLeft, unset);
            widths.set(widths.indexOf(0), width);
            bytesLeft -= width;
        }
        return new MultiColumnFunction(parts, List.copyOf(widths));
    }

    private List<String> perColumn(String param, int count) {
        String[] given = params.getOrDefault(param, "").split(",", -1);
        if (given.length > count) {
            throw param(param).mistake("there are more entries than column_count");
        }
        return IntStream.range(0, count)
                .mapToObj(i -> i < given.length ? given[i].strip() : "")
                .toList();
    }

    private KeyFunction piecewise() {
        allow(List.of("hash", "offsets"));
        choice("hash", List.of("md5", "xxhash64"));
        if (!params.containsKey("hash")) {
            return new PiecewiseFunction(SimpleFunction.BINARY, List.of());
        }
        List<Integer> offsets = new ArrayList<>();
        for (String offset :
                required("offsets").replaceAll("^\\s*\\[|]\\s*$", "").split(",", -1)) {
            offsets.add(number("offsets", offset, offsets.isEmpty() ? 1 : offsets.getLast() + 1, Short.MAX_VALUE));
        }
        SimpleFunction digest = required("hash").equals("md5") ? SimpleFunction.BINARY_MD5 : SimpleFunction.XXHASH;
        return new PiecewiseFunction(digest, List.copyOf(offsets));
    }

    private KeyFunction staticMap() {
        allow(List.of("json", "json_path", "fallback_type"));
        if (params.containsKey("json") == params.containsKey("json_path")) {
            throw place.at("params").mistake("give exactly one of json and json_path");
        }
        String source = params.containsKey("json") ? "json" : "json_path";
        Map<Long, Long> ids = new HashMap<>();
        numbersByName(source).forEach((key, id) -> {
            Long number = VindexValue.ofText(key).unsigned();
            if (number == null) {
                throw param(source).mistake("each key must be an unsigned integer");
            }
            ids.put(number, id);
        });
        return new StaticMapFunction(
                Map.copyOf(ids), part("fallback_type", params.getOrDefault("fallback_type", "numeric")));
    }

    private KeyFunction region() {
        boolean named = entry.getType().equals("region_json");
        allow(named ? List.of("region_bytes", "region_map") : List.of("region_bytes"));
        int width = number("region_bytes", required("region_bytes"), 1, 2);
        return new RegionFunction(width, named ? numbersByName("region_map") : null);
    }

    /** Reads a JSON object of unsigned integers: the parameter {@code json} itself, or the file that another names. */
    private Map<String, Long> numbersByName(String param) {
        String text = required(param);
        JsonNode object;
        try {
            object = new ObjectMapper()
                    .readTree(param.equals("json") ? text.getBytes(UTF_8) : Files.readAllBytes(Path.of(text)));
        } catch (IOException e) {
            throw param(param).mistake("cannot read %s as JSON".formatted(text));
        }
        if (!object.isObject()) {
            throw param(param).mistake("expected a JSON object of unsigned integers");
        }
        Map<String, Long> numbers = new HashMap<>();
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            Long number = VindexValue.ofText(field.getValue().toString()).unsigned();
            if (number == null) {
                throw param(param).mistake("each value must be an unsigned integer");
            }
            numbers.put(field.getKey(), number);
        }
        return Map.copyOf(numbers);
    }

    private SimpleFunction part(String param, String type) {
        List<String> types =
                Stream.of(SimpleFunction.values()).map(SimpleFunction::type).toList();
        return SimpleFunction.ofType(type).orElseThrow(() -> param(param).unknown("vindex type", type, types));
    }

    private void allow(List<String> known) {
        for (String given : params.keySet()) {
            if (!known.contains(given)) {
                throw param(given).unknown("parameter", given, known);
            }
        }
    }

    private void choice(String param, List<String> choices) {
        String given = params.get(param);
        if (given != null && !choices.contains(given)) {
            throw param(param).unknown("value", given, choices);
        }
    }

    private String required(String param) {
        String value = params.getOrDefault(param, "");
        if (value.isBlank()) {
            throw place.at("params").mistake("a %s vindex needs the parameter %s".formatted(entry.getType(), param));
        }
        return value;
    }

    private int number(String param, String text, int min, int max) {
        int number = text.strip().matches("[0-9]{1,9}") ? Integer.parseInt(text.strip()) : -1;
        if (number < min || number > max) {
            throw param(param).mistake("expected a number from %d to %d, not '%s'".formatted(min, max, text));
        }
        return number;
    }

    private VSchemaPath param(String param) {
        return place.at("params").at(param);
    }
}
