-- While this table has a row, the outbox's disk is "full".
CREATE TABLE full_disk (since timestamptz);

CREATE FUNCTION refuse_write() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM full_disk) THEN
        RAISE disk_full;
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER full_disk BEFORE INSERT ON outbox FOR EACH ROW EXECUTE FUNCTION refuse_write();
