/** The screen that checks a local cluster's traffic for Vitess. */
@NullMarked
package org.shardscope.app.check.view;

import org.jspecify.annotations.NullMarked;
