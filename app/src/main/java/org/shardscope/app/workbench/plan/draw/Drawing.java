package org.shardscope.app.workbench.plan.draw;

import java.util.ArrayList;
import java.util.List;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.SimpleIntegerProperty;
import org.shardscope.client.plan.PlanDocument;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.topology.Topology;

/** A plan as its views share it. Two operators can be alike, so each goes by its number, parents first. */
public final class Drawing {
    public static final int NONE = -1;

    private final List<PlanNode> operators;
    private final Topology topology;
    private final int costliest;
    private final boolean analyzed;
    private final IntegerProperty selected = new SimpleIntegerProperty(NONE);

    public Drawing(PlanDocument plan, Topology topology) {
        this.topology = topology;
        operators = plan.root().walk().toList();
        analyzed = plan.analyzed();
        costliest = operators.size() == 1
                ? NONE
                : plan.costliest().map(operators::indexOf).orElse(NONE);
    }

    public PlanNode operator(int number) {
        return operators.get(number);
    }

    public IntegerProperty selectedProperty() {
        return selected;
    }

    List<Integer> inputsOf(int number) {
        List<Integer> inputs = new ArrayList<>();
        int next = number + 1;
        for (PlanNode input : operator(number).inputs()) {
            inputs.add(next);
            next += (int) input.walk().count();
        }
        return inputs;
    }

    boolean analyzed() {
        return analyzed;
    }

    boolean isCostliest(int number) {
        return number == costliest;
    }

    String reach(int number) {
        return OperatorLook.reach(operator(number), topology);
    }

    List<String> shards(int number) {
        return operator(number).shards(topology).orElse(List.of());
    }
}
