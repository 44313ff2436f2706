package org.shardscope.app.advise;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import org.shardscope.app.advise.ShardingAdvice.Option;
import org.shardscope.app.advise.routing.Reach;
import org.shardscope.app.advise.routing.Statements;

/** The whole advice as one JSON object, for scripts. */
final class AdviceJson {
    private static final ObjectMapper JSON = new ObjectMapper();

    private AdviceJson() {}

    static String of(ShardingAdvice advice) throws JsonProcessingException {
        Statements statements = advice.statements();
        ObjectNode root = JSON.createObjectNode();
        root.putObject("statements")
                .put("source", statements.workload().source())
                .put("total", statements.workload().executions())
                .put("routed", statements.routableExecutions())
                .put("withoutTable", statements.withoutTables())
                .put("notParsed", statements.leftOutExecutions(true))
                .put("outsideSchema", statements.leftOutExecutions(false))
                .put("tooRare", statements.workload().unlisted());
        if (advice.current().isPresent()) {
            root.set("current", option(advice.current().get(), advice.database().keyspace()));
        }
        ArrayNode proposals = root.putArray("proposals");
        for (Option proposal : advice.proposals()) {
            proposals.add(option(proposal, advice.database().keyspace()));
        }
        ArrayNode leftOut = root.putArray("notRouted");
        statements
                .leftOut()
                .forEach(entry -> leftOut.addObject()
                        .put("statement", entry.kind().text())
                        .put("executions", entry.kind().executions())
                        .put("line", entry.kind().line())
                        .put("reason", entry.reason()));
        root.set("notes", JSON.valueToTree(advice.notes()));
        return root.toPrettyString();
    }

    private static ObjectNode option(Option option, String keyspace) throws JsonProcessingException {
        ObjectNode node = JSON.createObjectNode().put("title", option.title());
        ObjectNode shares = node.putObject("shares");
        for (Reach reach : Reach.values()) {
            shares.put(name(reach), rounded(option.report().share(reach)));
        }
        node.set("tables", JSON.valueToTree(option.tables()));
        ArrayNode offenders = node.putArray("offenders");
        option.report()
                .offenders()
                .forEach(offender -> offenders
                        .addObject()
                        .put("statement", offender.statement())
                        .put("share", rounded(offender.share()))
                        .put("reach", name(offender.route().reach()))
                        .put("why", offender.route().why()));
        node.set("cautions", JSON.valueToTree(option.cautions()));
        node.set(
                "addedTables",
                JSON.valueToTree(option.addedTables().values().stream()
                        .flatMap(List::stream)
                        .toList()));
        ObjectNode keyspaces = node.putObject("keyspaces");
        for (var entry : option.vschemas().keyspaces().entrySet()) {
            keyspaces.set(entry.getKey(), JSON.readTree(entry.getValue().toJson()));
        }
        node.set("routingRules", JSON.readTree(option.vschemas().routingRules().toJson()));
        return node.set("vschema", keyspaces.get(keyspace));
    }

    private static String name(Reach reach) {
        return reach.name().toLowerCase(Locale.ROOT);
    }

    /** A sum of shares is off in its last digits. */
    private static double rounded(double share) {
        return Math.round(share * 1e9) / 1e9;
    }
}
