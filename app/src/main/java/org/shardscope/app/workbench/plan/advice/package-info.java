/** Says in words what a plan costs, and finds remedies by planning alternatives offline. */
@NullMarked
package org.shardscope.app.workbench.plan.advice;

import org.jspecify.annotations.NullMarked;
