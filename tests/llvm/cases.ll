; Each CASE names a function, and how many of its stores to memory go whole and how many in part.

; CASE(store_of_the_same_size_overwrites, 1, 0)
define void @store_of_the_same_size_overwrites(i64 %n, ptr noalias %A, ptr noalias %B) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %A, i64 %i
  store i32 -1, ptr %a
  store float 0.0, ptr %a
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CASE(store_kept_under_one_with_padding, 0, 0)
define void @store_kept_under_one_with_padding(i64 %n, ptr noalias %A, ptr noalias %B) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %A, i64 %i
  store i32 -1, ptr %a
  store i24 0, ptr %a
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CASE(same_sum_goes, 1, 0)
define void @same_sum_goes(i64 %n, ptr noalias %A, ptr noalias %B) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %A, i64 %i
  %b = getelementptr inbounds i32, ptr %B, i64 %i
  %x = load i32, ptr %b
  %first = add nsw i32 %x, 1
  store i32 %first, ptr %a
  %old = load i32, ptr %a
  store i32 %old, ptr %b
  %second = add nsw i32 %x, 1
  store i32 %second, ptr %a
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CASE(sum_kept_after_one_that_may_be_poison, 0, 0)
define void @sum_kept_after_one_that_may_be_poison(i64 %n, ptr noalias %A, ptr noalias %B) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %A, i64 %i
  %b = getelementptr inbounds i32, ptr %B, i64 %i
  %x = load i32, ptr %b
  %first = add nsw i32 %x, 1
  store i32 %first, ptr %a
  %old = load i32, ptr %a
  store i32 %old, ptr %b
  %second = add i32 %x, 1
  store i32 %second, ptr %a
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CASE(second_freeze_is_kept, 0, 0)
define void @second_freeze_is_kept(i64 %n, ptr noalias %A, ptr noalias %B) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %A, i64 %i
  %b = getelementptr inbounds i32, ptr %B, i64 %i
  %x = load i32, ptr %b
  %first = freeze i32 %x
  store i32 %first, ptr %a
  %old = load i32, ptr %a
  store i32 %old, ptr %b
  %second = freeze i32 %x
  store i32 %second, ptr %a
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CASE(sum_with_undef_is_kept, 0, 0)
define void @sum_with_undef_is_kept(i64 %n, ptr noalias %A, ptr noalias %B) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %A, i64 %i
  %b = getelementptr inbounds i32, ptr %B, i64 %i
  %x = load i32, ptr %b
  %first = add i32 %x, undef
  store i32 %first, ptr %a
  %old = load i32, ptr %a
  store i32 %old, ptr %b
  %second = add i32 %x, undef
  store i32 %second, ptr %a
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CASE(größe & a name; with spaces, 1, 0)
define void @"größe & a name; with spaces"(i64 %n, ptr noalias %A, ptr noalias %B) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %A, i64 %i
  store i32 1, ptr %a
  store i32 2, ptr %a
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CASE(a/slash_cannot_be_exported, 0, 0)
define void @"a/slash_cannot_be_exported"(i64 %n, ptr noalias %A, ptr noalias %B) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %A, i64 %i
  store i32 1, ptr %a
  store i32 2, ptr %a
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CASE(hyphenated_array, 1, 0)
define void @hyphenated_array(i64 %n, ptr %pre-phi) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %pre-phi, i64 %i
  store i32 1, ptr %a
  store i32 2, ptr %a
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CASE(namesakes_are_two_arrays, 0, 0)
define void @namesakes_are_two_arrays(i64 %n, ptr noalias %t.1, ptr noalias %t_1) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds i32, ptr %t.1, i64 %i
  %b = getelementptr inbounds i32, ptr %t_1, i64 %i
  store i32 1, ptr %a
  store i32 2, ptr %b
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
