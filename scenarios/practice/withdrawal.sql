-- The plans that existed at the moment when a revision was withdrawn.
CREATE TABLE plans_at_withdrawal (id uuid);
