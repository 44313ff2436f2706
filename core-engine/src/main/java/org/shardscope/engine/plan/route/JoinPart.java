package org.shardscope.engine.plan.route;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.TableList;

/** What is left of a FROM clause once all that can be joined on the shards has been. */
public sealed interface JoinPart {
    Set<String> aliases();

    /** Tables that the shards join and filter. */
    record Pushed(Placement placement, List<TableExpression> from, List<Expression> filters, Set<String> aliases)
            implements JoinPart {
        public Select select(List<? extends Expression> columns) {
            return Selects.of(columns, from).withWhere(Expressions.and(filters));
        }

        Pushed filtered(Placement changed, List<Expression> more) {
            return new Pushed(changed, from, JoinGraph.concat(filters, more), aliases);
        }

        TableExpression asOne() {
            return from.size() == 1 ? from.getFirst() : new TableList(from);
        }
    }

    /** A derived table that the engine must work out. */
    record Computed(TableExpression table) implements JoinPart {
        @Override
        public Set<String> aliases() {
            return Set.of(JoinGraph.aliasOf(table));
        }
    }

    /** Parts that the engine must join, and the conditions that no one part can apply. */
    record Group(List<JoinPart> parts, List<Expression> conditions, List<JoinGraph.Attachment<JoinPart>> attachments)
            implements JoinPart {
        @Override
        public Set<String> aliases() {
            Set<String> aliases = new HashSet<>();
            parts.forEach(part -> aliases.addAll(part.aliases()));
            attachments.forEach(attachment -> aliases.addAll(attachment.right().aliases()));
            return aliases;
        }
    }
}
