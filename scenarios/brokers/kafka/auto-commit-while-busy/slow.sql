CREATE FUNCTION take_long() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_sleep(8);
    RETURN NEW;
END $$;

CREATE TRIGGER take_long BEFORE INSERT ON notifications FOR EACH ROW EXECUTE FUNCTION take_long();
