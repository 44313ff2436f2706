package org.shardscope.engine.plan.route;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.JsonTable;
import org.shardscope.engine.sql.TableExpression.TableList;

/**
 * A FROM and WHERE with the join order forgotten: inner-joined tables, conditions that hold in the end, and the
 * tables that are attached by an outer, semi or anti join.
 */
public record JoinGraph(
        List<TableExpression> tables, List<Expression> conditions, List<Attachment<JoinGraph>> attachments) {
    public enum JoinKind {
        INNER,
        LEFT,
        SEMI,
        ANTI
    }

    /** It can be joined as soon as the tables that {@code on} names are there. */
    public record Attachment<T>(JoinKind kind, T right, List<Expression> on) {}

    public static JoinGraph of(Select select) {
        return of(select.from()).where(Conditions.terms(select.where()));
    }

    private static JoinGraph of(List<TableExpression> from) {
        JoinGraph graph = new JoinGraph(List.of(), List.of(), List.of());
        for (TableExpression table : from) {
            graph = graph.and(of(table));
        }
        return graph;
    }

    private static JoinGraph of(TableExpression table) {
        return switch (table) {
            case TableList list -> of(list.tables());
            case Join join
            when join.kind() == Join.Kind.LEFT ->
                of(join.left()).attach(JoinKind.LEFT, of(join.right()), Conditions.terms(join.on()));
            case Join join -> of(join.left()).and(of(join.right())).where(Conditions.terms(join.on()));
            default -> new JoinGraph(List.of(table), List.of(), List.of());
        };
    }

    public static String aliasOf(TableExpression table) {
        return switch (table) {
            case TableExpression.Table named -> named.visibleName();
            case Derived derived -> derived.alias();
            case JsonTable json -> json.alias();
            case Join _, TableList _ -> throw new IllegalArgumentException("a join has no alias");
        };
    }

    public Set<String> aliases() {
        Set<String> aliases = new LinkedHashSet<>();
        tables.forEach(table -> aliases.add(aliasOf(table)));
        attachments.forEach(attachment -> aliases.addAll(attachment.right().aliases()));
        return aliases;
    }

    /** Conditions of {@code on} that name only the right side become its own. */
    public JoinGraph attach(JoinKind kind, JoinGraph right, List<Expression> on) {
        Set<String> own = right.aliases();
        Map<Boolean, List<Expression>> byOwnership =
                on.stream().collect(Collectors.partitioningBy(term -> own.containsAll(References.freeAliases(term))));
        var attachment = new Attachment<>(
                kind,
                right.where(byOwnership.getOrDefault(true, List.of())),
                byOwnership.getOrDefault(false, List.of()));
        return and(new JoinGraph(List.of(), List.of(), List.of(attachment)));
    }

    public JoinGraph withConditions(List<Expression> replacement) {
        return new JoinGraph(tables, replacement, attachments);
    }

    /** An outer join whose NULL rows a condition throws away becomes an inner join. */
    private JoinGraph where(List<Expression> more) {
        JoinGraph graph = withConditions(concat(conditions, more));
        for (Attachment<JoinGraph> attachment : attachments) {
            Set<String> aliases = attachment.right().aliases();
            if (attachment.kind() == JoinKind.LEFT
                    && graph.conditions.stream().anyMatch(term -> Conditions.rejectsNulls(term, aliases))) {
                List<Attachment<JoinGraph>> others = new ArrayList<>(attachments);
                others.remove(attachment);
                return new JoinGraph(tables, graph.conditions, others)
                        .and(attachment.right())
                        .where(attachment.on());
            }
        }
        return graph;
    }

    private JoinGraph and(JoinGraph other) {
        return new JoinGraph(
                concat(tables, other.tables),
                concat(conditions, other.conditions),
                concat(attachments, other.attachments));
    }

    static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
