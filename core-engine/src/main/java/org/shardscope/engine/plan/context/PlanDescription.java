package org.shardscope.engine.plan.context;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;

/** An operator as {@code VEXPLAIN} shows it, with Vitess's keys in Vitess's order. Built once, then only read. */
public final class PlanDescription {
    private static final List<String> LEADING_KEYS = List.of("InputName", "OperatorType", "Variant", "Keyspace");

    private final Map<String, Object> fields = new TreeMap<>();
    private final List<PlanDescription> inputs = new ArrayList<>();

    private PlanDescription() {}

    public static PlanDescription of(String operatorType) {
        return new PlanDescription().with("OperatorType", operatorType);
    }

    public PlanDescription variant(String variant) {
        return with("Variant", variant);
    }

    public PlanDescription keyspace(Keyspace keyspace) {
        Map<String, Object> described = new LinkedHashMap<>();
        described.put("Name", keyspace.name());
        described.put("Sharded", keyspace.sharded());
        return with("Keyspace", described);
    }

    /** Names this node's role among its parent's inputs. */
    public PlanDescription named(String inputName) {
        return with("InputName", inputName);
    }

    /** Sets a string, number, boolean, list or map. As in Vitess, an empty or false value is left out. */
    public PlanDescription with(String key, @Nullable Object value) {
        if (value != null && !List.of("", false, 0, 0L, List.of(), Map.of()).contains(value)) {
            fields.put(key, value);
        }
        return this;
    }

    public PlanDescription input(PlanDescription input) {
        inputs.add(input);
        return this;
    }

    public @Nullable Object get(String key) {
        return fields.get(key);
    }

    public List<PlanDescription> inputs() {
        return List.copyOf(inputs);
    }

    /** The tree as nested maps and lists, ready for JSON. */
    public Map<String, Object> toMap() {
        Map<String, Object> ordered = new LinkedHashMap<>();
        for (String key : LEADING_KEYS) {
            Object value = fields.get(key);
            if (value != null) {
                ordered.put(key, value);
            }
        }
        ordered.putAll(fields);
        if (!inputs.isEmpty()) {
            ordered.put("Inputs", inputs.stream().map(PlanDescription::toMap).toList());
        }
        return ordered;
    }

    public String toJson() {
        return Json.print(toMap());
    }

    /** Prints as Vitess does, with tabs. A class of its own, so that planning alone does not load Jackson. */
    public static final class Json {
        private static final DefaultIndenter TABS = new DefaultIndenter("\t", "\n");
        private static final ObjectWriter WRITER = new ObjectMapper()
                .writer(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                                .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                        .withObjectIndenter(TABS)
                        .withArrayIndenter(TABS));

        private Json() {}

        public static String print(Object value) {
            try {
                return WRITER.writeValueAsString(value);
            } catch (JsonProcessingException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
