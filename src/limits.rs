//! Every work budget, and every limit past which scoptrim refuses, gives up or approximates.
//!
//! A budget counts operations on sets, not time, so a result does not depend on the machine. Weights of the cost
//! model, numbers of a layout and the tuning of a data structure stand where they are used.

use std::time::Duration;

// Input files and other programs

/// A larger file is refused.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// The same for C, which may hold the weights of a network.
pub const MAX_C_FILE_BYTES: usize = 512 << 20;
/// The command reads no further. It is more than any format takes, so that it is they that refuse a larger file.
#[cfg(feature = "cli")]
pub const MAX_BYTES_READ: u64 = MAX_C_FILE_BYTES as u64 + 1;
/// For one run of the C compiler. Past it, the compiler is stopped.
pub const DEFAULT_COMPILER_TIMEOUT: Duration = Duration::from_secs(60);
/// What that grows by for each MiB of text.
pub const COMPILER_TIMEOUT_PER_MIB: Duration = Duration::from_secs(1);
/// For one run of `opt`. Past it, `opt` is stopped.
pub const DEFAULT_OPT_TIMEOUT: Duration = Duration::from_secs(120);

// Reading one relation in isl's notation

/// A longer relation is refused.
pub const MAX_NOTATION_BYTES: usize = 256 * 1024;
/// Levels of brackets and quantifiers. A deeper relation is refused.
pub const MAX_NOTATION_NESTING: usize = 48;
/// A larger number is refused.
pub const MAX_NOTATION_NUMBER_BITS: u64 = 1024;
/// More parameters are refused.
pub const MAX_NOTATION_PARAMETERS: usize = 256;
/// More dimensions are refused.
pub const MAX_NOTATION_DIMENSIONS: usize = 64;
/// Existential variables and integer divisions in one piece. More are refused.
pub const MAX_NOTATION_LOCALS: usize = 32;
/// More convex pieces are refused.
pub const MAX_NOTATION_PIECES: usize = 1024;
/// Constraints of one piece. More are refused.
pub const MAX_NOTATION_ROWS_PER_PIECE: usize = 2048;
/// Constraints written or copied while multiplying out `or`, `!=`, `min` and `max`. More are refused.
pub const MAX_NOTATION_ROWS_BUILT: usize = 400_000;

// Operations on sets

/// Work for counting the points of a set. Past it, there is no count.
pub const POINT_COUNT_BUDGET: u64 = 3_000_000;
/// Steps of the loops that count them. Past it, there is no count.
pub const MAX_POINT_COUNT_STEPS: u64 = 40_000_000;
/// Listing a set of more points fails.
pub const MAX_LISTED_POINTS: usize = 1_000_000;
/// Work for sampling the corners of a set. Past it, there is no sample.
pub const CORNERS_BUDGET: u64 = 2_000_000;
/// More blocks of points are not searched for progressions that follow no axis.
pub const MAX_BLOCKS_TO_SEARCH: usize = 4096;
/// A set with more points in its box keeps its description.
pub const MAX_POINTS_TO_REFIT: u64 = 4096;

// Building and editing the model

/// A SCoP with more statements is refused.
pub const MAX_STATEMENTS: usize = 20_000;
/// A SCoP with more accesses is refused.
pub const MAX_ACCESSES: usize = 100_000;
/// The statements of a C region. A larger one is left alone, or simplified in parts.
pub const MAX_REGION_STATEMENTS: usize = 100_000;
/// The same for its accesses.
pub const MAX_REGION_ACCESSES: usize = 500_000;
/// A statement with more accesses is refused.
pub const MAX_ACCESSES_PER_STATEMENT: usize = u16::MAX as usize;
/// A stored value that is nested more deeply is refused.
pub const MAX_VALUE_NESTING: usize = 200;
/// Work for building and checking all relations. Past it, the SCoP is refused.
pub const BUILD_BUDGET: u64 = 30_000_000;
/// What that grows by for each access of a C region.
pub const BUILD_BUDGET_PER_ACCESS: u64 = 1_000;
/// Work for building, or for checking, one relation. Past it, the SCoP is refused.
pub const RELATION_BUDGET: u64 = 3_000_000;
/// A larger table of constants is not searched for zeros and ones.
pub const MAX_TABLE_ELEMENTS: u64 = 1 << 22;
/// Pieces of a table's zeros or ones, or of its other elements. A set that needs more is not used.
pub const MAX_TABLE_PIECES: usize = 96;
/// A domain is left wider than its writes rather than cut into more pieces than this.
pub const MAX_DOMAIN_PIECES: usize = 32;
/// Work for making one set easier to read. Past it, the set is shown as it is.
pub const TIDY_BUDGET: u64 = 300_000;
/// A relation of more pieces is shown as it is.
pub const MAX_PIECES_TO_TIDY: usize = 7;

// Analyses

/// An analysis approximates rather than grow a set past this many pieces.
pub const MAX_ANALYSIS_PIECES: usize = 128;
/// The same, for a set over many parameters.
pub const MAX_PIECES_OVER_MANY_PARAMETERS: usize = 8;
/// The same, for the strides of one piece. With more, single steps of isl work on numbers of thousands of digits.
pub const MAX_ANALYSIS_DIVISIONS: usize = 10;
/// The same, for the independent parameters that one step brings in. Each may double the pieces.
pub const MAX_NEW_PARAMETERS: usize = 3;
/// Work for the box around one access. Past it, the access may meet any other.
pub const ACCESS_BOX_BUDGET: u64 = 20_000;
/// Work for following one write, and for settling one outside a cycle. Past it, more of the write stays live.
pub const LIVENESS_BUDGET_PER_WRITE: u64 = 1_000_000;
/// How often a write gets back instances that the output cannot tell from live ones, before it gets all of them back.
pub const MAX_GRAIN_ROUNDS: usize = 4;
/// Rounds of plain iteration on a cycle of writes. Past them, a transitive closure is tried.
pub const CYCLE_ROUNDS_BEFORE_CLOSURE: usize = 3;
/// Rounds of iteration from above, when there is nothing else to try. What is still live then stays.
pub const CYCLE_ROUNDS_FROM_ABOVE: usize = 6;
/// Work for one attempt at one cycle. Past it, the attempt is dropped.
pub const CYCLE_BUDGET: u64 = 200_000;
/// Added for each write of the cycle.
pub const CYCLE_BUDGET_PER_WRITE: u64 = 40_000;
/// A value is traced through no more copies than this.
pub const MAX_TRACED_COPIES: usize = 12;
/// A trace ends after this many steps.
pub const MAX_TRACE_STEPS: usize = 48;
/// A trace ends once it has more divisions. isl would work on huge numbers, which no budget counts.
pub const MAX_TRACE_DIVISIONS: usize = 3;
/// How often operands are traced through memory to further operations. Past it, values count as different.
pub const MAX_TRACE_DEPTH: usize = 4;
/// A constant is followed through no more writes than this.
pub const MAX_CONSTANT_DEPTH: usize = 24;
/// Work for the last writers of one read. Past it, the read sees no known constant.
pub const CONSTANT_READ_BUDGET: u64 = 400_000;
/// A picked read is not followed past more picked writes than this, which can meet in exponentially many ways.
pub const MAX_PICKED_WRITERS: usize = 3;
/// Work for an optimized schedule. Past it, the request fails.
pub const SCHEDULER_BUDGET: u64 = 50_000_000;
/// Work for one estimate of a SCoP's cost. Past it, there is no estimate.
pub const COST_BUDGET: u64 = 8_000_000;
/// Added for each access.
pub const COST_BUDGET_PER_ACCESS: u64 = 20_000;
/// A cut that none of this many samples shows is taken to be one for degenerate sizes.
pub const MAX_COST_SAMPLES: usize = 8;

// Passes

/// Work for one SCoP, unless the user sets it. Past it, the passes stop, and what they have removed stays removed.
pub const SCOP_BUDGET: u64 = 12_000_000;
/// Added for each access.
pub const SCOP_BUDGET_PER_ACCESS: u64 = 20_000;
/// The sum of the two is cut down to this.
pub const MAX_SCOP_BUDGET: u64 = 24_000_000;
/// What that grows by for each access, so that a long SCoP gets as far with each as a short one.
pub const LARGE_SCOP_BUDGET_PER_ACCESS: u64 = 8_000;
/// Work for one write or statement in a local pass. Past it, the pass leaves that one alone.
pub const LOCAL_PASS_BUDGET: u64 = 500_000;
/// Work for one write in `identity`, with the constants that it needs. Past it, the pass leaves the write alone.
pub const IDENTITY_BUDGET_PER_WRITE: u64 = 3_000_000;
/// Work for all notes on what finite math would save. Past it, there are no further notes.
pub const FINITE_MATH_NOTES_BUDGET: u64 = 3_000_000;
/// Rounds of induction in `known-value`. A write that they do not settle stays.
pub const KNOWN_VALUE_INDUCTION_ROUNDS: usize = 3;
/// Work for telling apart the reasons of one dead write. Past it, they are reported as one.
pub const DEAD_REASONS_BUDGET: u64 = 100_000;
/// Work for applying what a pass has proved, whatever the SCoP's budget has left. Past it, that is not applied.
pub const APPLY_BUDGET: u64 = 4_000_000;
/// A pass that narrows a write which has been edited more often is not applied.
pub const MAX_EDITS_PER_WRITE: usize = 64;
/// Holding back a cut changes what the writes before it keep. Past this many rounds, no write is cut.
pub const MAX_HOLD_ROUNDS: usize = 8;
/// The same, for a SCoP on which the passes give up, and which is therefore slow.
pub const MAX_SLOW_HOLD_ROUNDS: usize = 3;

// Checking a model

/// Statements of one name that are compared with each new one. The others are no candidates.
pub const MAX_NAMESAKES: usize = 32;
/// Work for a proof. Past it, the result is only tested.
pub const PROOF_BUDGET: u64 = 20_000_000;
/// Added for each access.
pub const PROOF_BUDGET_PER_ACCESS: u64 = 20_000;
/// Rounds of justifying removals. Those that are left stay unproved.
pub const MAX_PROOF_ROUNDS: usize = 24;
/// How often a guess shrinks before it is given up.
pub const MAX_PROOF_GUESSES: usize = 4;
/// Work for showing that one write stores what is already there. Past it, the attempt is dropped.
pub const IDLE_PROOF_BUDGET: u64 = 1_500_000;
/// The same, for an update by a neutral operand.
pub const NEUTRAL_PROOF_BUDGET: u64 = 6_000_000;
/// Two values that still differ after this many unfoldings are not shown equal. Three follow one copy.
pub const MAX_PROOF_UNFOLDINGS: usize = 42;
/// A value that has this many forms is unfolded no further.
pub const MAX_PROOF_TERMS: usize = 200;
/// Operands are followed through memory to further operations no more often than this.
pub const MAX_PROOF_OPERAND_DEPTH: usize = 5;
/// A term with more divisions is dropped, since isl slows down sharply.
pub const MAX_PROOF_DIVISIONS: usize = 4;
/// A constant is followed through no more stores than this.
pub const MAX_PROOF_CONSTANT_DEPTH: usize = 32;
/// Work for choosing sizes and listing instances, over all runs. Past it, no further size is tried.
pub const TRIAL_BUDGET: u64 = 30_000_000;
/// The same, for one run. Past it, that size is skipped.
pub const TRIAL_BUDGET_PER_SIZE: u64 = 8_000_000;
/// Each parameter is tried from 0 to this.
pub const MAX_TRIAL_SIZE: i64 = 8;
/// No more choices of unequal sizes are tried.
pub const MAX_MIXED_TRIAL_SIZES: u64 = 24;
/// What a file leaves open is decided in no more ways than this for each size.
pub const MAX_TRIAL_SEEDS: usize = 96;
/// Accesses to run for one size, over all its seeds. A larger run gets fewer seeds.
pub const MAX_TRIAL_ACCESSES: usize = 200_000;
/// A lost value is followed through no more writes than this.
pub const MAX_LOST_VALUE_HOPS: usize = 12;

// Explanations

/// Work for one kind of query about a whole SCoP. Past it, the remaining answers are unknown.
pub const EXPLAIN_BUDGET: u64 = 20_000_000;
/// Added for each access.
pub const EXPLAIN_BUDGET_PER_ACCESS: u64 = 40_000;
/// Work for one query about one access. Past it, the answer is unknown.
pub const EXPLAIN_QUERY_BUDGET: u64 = 1_000_000;
/// No more samples than this are tried for writes that do not run at the first.
pub const MAX_FURTHER_SAVINGS_SAMPLES: usize = 3;
/// Further writes of a SCoP are not drawn.
#[cfg(feature = "cli")]
pub const MAX_PLOTS: usize = 200;
/// Further lines of a text are not listed. Comparing two takes up to the square of this.
#[cfg(feature = "cli")]
pub const MAX_LISTING_LINES: usize = 20_000;

// Writing JSCoP

/// Work for splitting the statements of a SCoP. Past it, no further statement is split.
pub const SPLIT_BUDGET: u64 = 2_000_000;
/// Added for each statement.
pub const SPLIT_BUDGET_PER_STATEMENT: u64 = 20_000;
/// Work for one statement. Past it, the statement stays in one piece.
pub const STATEMENT_SPLIT_BUDGET: u64 = 1_500_000;
/// Each convex piece is another loop nest. A statement that would have more stays in one piece.
pub const MAX_SPLIT_PIECES: usize = 32;
/// The same, before coalescing. Each write can double the pieces of the idle instances.
pub const MAX_SPLIT_INTERIM_PIECES: usize = 8 * MAX_SPLIT_PIECES;
/// A statement is split into no more parts than this.
pub const MAX_SPLIT_PARTS: usize = 4;

// Reading C

/// An initializer of numbers that is this long is one token. A shorter one counts by its numbers and commas.
pub const MIN_TABLE_BYTES: usize = 4096;
/// So does one with more levels of braces.
pub const MAX_TABLE_NESTING: usize = 32;

/// The stack for working on a C file. Generated code has sums of thousands of terms, and each is a level of recursion.
pub const C_STACK_BYTES: usize = 1 << 30;
/// Bytes that preprocessing may add, beyond doubling the text. Past it, the file is refused.
pub const MAX_PREPROCESSING_GROWTH: usize = 16 << 20;
/// The same, for one line.
pub const MAX_PREPROCESSING_GROWTH_OF_A_LINE: usize = 1 << 20;
/// A file with more tokens is refused.
pub const MAX_C_TOKENS: usize = 3_000_000;
/// Deeper brackets are not read, since each is a level of recursion.
pub const MAX_BRACKET_NESTING: usize = 256;
/// A longer function is not read to see whether it is one formula.
pub const MAX_FORMULA_TOKENS: usize = 120;
/// A function with more ways to its end is no formula.
pub const MAX_FORMULA_RETURNS: usize = 8;
/// Formulas that call formulas are followed no deeper to see what a callee does.
pub const MAX_FORMULA_DEPTH: usize = 8;
/// Statements inside statements, with each `else if` a level. A deeper one is left alone.
pub const MAX_STATEMENT_NESTING: usize = 256;
/// A deeper nest is left alone. Each loop takes two dimensions of a time.
pub const MAX_LOOP_NESTING: usize = 31;
/// A run of statements this large ends where that costs little, since the work on a region grows with its square.
pub const LARGE_REGION_WEIGHT: usize = 1_500;

// Modelling C

/// Work for modelling a region, and again for writing it. Past it, the region is left alone.
pub const REGION_BUDGET: u64 = 6_000_000;
/// Added for each token.
pub const REGION_BUDGET_PER_TOKEN: u64 = 2_000;
/// An integer whose polynomial has more terms is not followed.
pub const MAX_POLYNOMIAL_TERMS: usize = 64;
/// The same, for its degree.
pub const MAX_POLYNOMIAL_DEGREE: usize = 5;
/// The same, for each coefficient.
pub const MAX_POLYNOMIAL_COEFFICIENT: u128 = 1 << 100;
/// The same, for the pieces of a piecewise function or of a condition.
pub const MAX_SYMBOLIC_PIECES: usize = 16;
/// Further values are data, since isl slows down with each parameter.
pub const MAX_REGION_PARAMETERS: usize = 64;
/// The value of a more deeply nested call of a formula is unknown.
pub const MAX_INLINING_DEPTH: usize = 16;
/// A table whose initializer has more parts is data.
pub const MAX_SYMBOLIC_TABLE_PARTS: usize = 256;
/// A longer table is not passed to a callee as a constant.
pub const MAX_PASSED_TABLE_ENTRIES: u64 = 8;
/// Further cases of a partly known value are forgotten at a join.
pub const MAX_CASES_AT_A_JOIN: usize = 4;
/// Work for what one computation says about the parameters. Past it, that is not used.
pub const OVERFLOW_FACT_BUDGET: u64 = 10_000;
/// Choices inside choices are searched no deeper for a constant.
pub const MAX_CHOICE_DEPTH: usize = 64;
/// An induction variable may follow another, which follows a third. A longer chain is not followed.
pub const MAX_INDUCTION_ROUNDS: usize = 3;
/// A longer pattern of trips is not counted.
pub const MAX_COUNTED_PERIOD: i128 = 8;
/// Work for counting the earlier trips of a loop. Past it, there is no count.
pub const TRIP_COUNT_BUDGET: u64 = 400_000;
/// Further places that load a value are not tried as its spelling.
pub const MAX_RELOAD_READINGS: usize = 8;
/// A larger stored value is not compared.
pub const MAX_C_VALUE_OPERATIONS: usize = 190;
/// The values of an initializer with more parts are unknown.
pub const MAX_KNOWN_INITIALIZER_PARTS: usize = 32;
/// A table whose initializer leaves out more elements is data, since each takes time and no text.
pub const MAX_UNSTATED_TABLE_ELEMENTS: u64 = 1 << 16;
/// Work for the constants in memory at one call, or at the end. Past it, none is known.
pub const CONTENTS_BUDGET: u64 = 3_000_000;
/// With more statements between them, a store is not matched with the load of its value.
pub const MAX_STORE_BACK_DISTANCE: usize = 16;
/// Beyond this many saves in a region, writes become uncertain.
pub const MAX_SAVES: usize = 48;
/// A store of more cells than this is not certain to write any.
pub const MAX_CELLS_PER_STORE: i128 = 16;
/// Work for a region's usual sizes. Past it, the cost model does without them.
pub const USUAL_SIZES_BUDGET: u64 = 200_000;

// Following calls in C

/// Work for one summary. Past it, the function has none.
pub const SUMMARY_BUDGET: u64 = 24_000_000;
/// Added for each token.
pub const SUMMARY_BUDGET_PER_TOKEN: u64 = 8_000;
/// A function gets no summary for further constants once it has this many.
pub const MAX_SUMMARY_CONTEXTS: usize = 32;
/// A footprint of more pieces gives way to a simpler one.
pub const MAX_FOOTPRINT_PIECES: usize = 64;
/// Work for joining or comparing the footprints of one function. Past it, they are not relied on.
pub const FOOTPRINTS_BUDGET: u64 = 8_000_000;
/// A round takes what is needed one call further back. Past this many, callers go by the input's callees.
pub const MAX_CALL_ROUNDS: usize = 200;

// Writing C

/// No more earlier statements are tried as the place of a run-time test that cannot be spelt.
pub const MAX_TEST_PLACES: usize = 12;
/// A pointer is followed through no more copies than this, back to its allocation.
pub const MAX_POINTER_COPIES: usize = 8;
/// A larger model is not built again for the sake of advice.
pub const MAX_UNITS_FOR_ADVICE: usize = 1_000;
/// A region is left alone if one statement would need more variants.
pub const MAX_STATEMENT_VARIANTS: usize = 16;
/// More kinds of iteration than this are told apart by tests inside the loop.
pub const MAX_ITERATION_CLASSES: usize = 8;
/// A longer pattern of iterations is not unrolled to keep tests out of an innermost loop.
pub const MAX_UNROLLED_PERIOD: i128 = 8;
/// The same, to give constant bounds to the short loops inside.
pub const MAX_UNROLLED_OUTER_PERIOD: i32 = 4;
/// A row with more ranges keeps its test.
pub const MAX_RANGES_PER_ROW: usize = 8;
/// No more loops than this are put around one row.
pub const MAX_ROW_LOOPS: usize = 3;
/// The ranges of a longer loop are not counted.
pub const MAX_SCATTERED_ITERATOR: i32 = 1 << 16;
/// Work for showing that one printed formula cannot overflow. Past it, the formula is taken to.
pub const OVERFLOW_CHECK_BUDGET: u64 = 100_000;
/// A constant behind more levels of macros is printed as a number.
pub const MAX_NAMED_CONSTANT_DEPTH: usize = 4;
/// A macro that uses others more deeply is not taken for a mere hint to the compiler.
pub const MAX_HINT_MACRO_DEPTH: usize = 6;
/// Work for finding the safe loads of one region. Past it, nothing is known about the rest.
pub const SURVEY_BUDGET: u64 = 12_000_000;
/// Added for each token.
pub const SURVEY_BUDGET_PER_TOKEN: u64 = 4_000;
/// Work for one load. Past it, nothing is known about that load.
pub const SURVEY_LOAD_BUDGET: u64 = 1_000_000;

// Checking C

/// Each claim to the compiler repeats its expression, so longer ones are left out. Their parts are not.
pub const MAX_CLAIM_TOKENS: usize = 100;
/// Work for modelling a region's new text and for comparing it. Past it, the text is not proved.
pub const REREADING_BUDGET: u64 = 12_000_000;
/// Added for each token.
pub const REREADING_BUDGET_PER_TOKEN: u64 = 6_000;
/// Added for each token that a split adds. Such text runs under strides and bounds, which cost more to read.
pub const REREADING_BUDGET_PER_ADDED_TOKEN: u64 = 100_000;
/// Further added tokens bring no more budget.
pub const MAX_REREADING_ADDED_TOKENS: usize = 500;
/// How often one match of old and new text may go back to try a write as gone. Past it, they do not match.
pub const MAX_MATCH_ATTEMPTS: usize = 256;
/// Expressions and statements to run for one function, over all trials. Past it, the trials end.
pub const MAX_EXECUTION_STEPS: u64 = 4_000_000;
/// A trial with deeper calls ends as if out of steps.
pub const MAX_EXECUTION_CALL_DEPTH: usize = 64;
/// No more other functions than this run between the two calls of one.
pub const MAX_EXECUTION_READERS: usize = 4;

// LLVM IR

/// No chain of types or of inlined calls is followed further.
pub const MAX_METADATA_DEPTH: usize = 256;
/// Work for reading and combining the few sets that the facts need. Past it, a fact is left out.
pub const LLVM_SET_BUDGET: u64 = 400_000;
/// Work for the zeros and ones of one table. Past it, none is known.
pub const LLVM_TABLE_BUDGET: u64 = 6_000_000;
/// An assumption that would cut the context into more pieces is not used. Each multiplies the work of all analysis.
pub const MAX_LLVM_CONTEXT_PIECES: usize = 2;
/// A larger stored value is not spelt out. Shared operands are repeated, so it can grow exponentially.
pub const MAX_LLVM_VALUE_OPERATIONS: usize = 150;
/// No more steps of an address are searched for an offset that splits an element.
pub const MAX_ALIGNED_ADDRESS_STEPS: usize = 64;
/// Work for restricting a SCoP to what Polly can import, and for one question about it. Past it, that step fails.
pub const LLVM_QUESTION_BUDGET: u64 = 4_000_000;
/// A value is followed through no more instructions than this to find its lower bound.
pub const MAX_SIGN_DEPTH: usize = 6;
/// The address of a copied load is followed through no more steps than this.
pub const MAX_COPY_ADDRESS_STEPS: usize = 8;
/// No more instructions of one length or address are looked at.
pub const MAX_PRODUCT_STEPS: usize = 64;
/// An instruction whose operands would have to move from deeper than this stays where it is.
pub const MAX_HOISTED_OPERAND_DEPTH: usize = 12;
/// A subscript is followed through no more instructions than this.
pub const MAX_SUBSCRIPT_DEPTH: usize = 7;
/// A longer block that ends in a panic is not copied.
pub const MAX_PANIC_INSTRUCTIONS: usize = 16;
